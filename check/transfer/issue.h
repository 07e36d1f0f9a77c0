/* Checks a transfer as its core issues it, and adds it to the core's pending transfers. */
#ifndef SWEMU_CHECK_TRANSFER_ISSUE_H
#define SWEMU_CHECK_TRANSFER_ISSUE_H

#include "check/transfer/pending.h"

void issue_transfer(struct transfer_state *state, struct transfer *transfer);

#endif
