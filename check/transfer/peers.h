/* What the SW26010-Pro's cores do to each other's LDM: RMA, DMA broadcasts, and loads and stores through
 * pointers. This file marks the bytes that arrive as written, and orders
 * the cores; where it cannot tell which core a value came from, it orders too much rather than too little. */
#ifndef SWEMU_CHECK_TRANSFER_PEERS_H
#define SWEMU_CHECK_TRANSFER_PEERS_H

#include "check/transfer/pending.h"

/* The core loads or stores another's LDM through a pointer. From now on the history has the owner's accesses
 * too. */
void peers_reach(const char *address);

/* Compares an access through such a pointer with the run of accesses that the owner has noted. The history
 * lacks those that came before the first use of a pointer. */
void peers_check_first_access(const struct transfer_state *state, const struct checked_access *access);

/* The core has polled a word of LDM that any core may have stored to through a pointer. */
void peers_see_flag(struct transfer_state *state, const char *address);

/* Whether the address is in the LDM of a core other than the running one, on a chip that can reach it. */
bool peers_own(const char *address);

#endif
