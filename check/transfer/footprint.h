/* The main-memory side of a transfer: its extent, and its accesses in the race detector's history. */
#ifndef SWEMU_CHECK_TRANSFER_FOOTPRINT_H
#define SWEMU_CHECK_TRANSFER_FOOTPRINT_H

#include "check/transfer/pending.h"

void footprint_find_span(const struct core *core, struct pending_transfer *pending);

/* A put is recorded when its data is about to move, and a get once it has ended. A get that polls a flag
 * is not recorded: it acquires from the flag's writer instead. */
void footprint_record_put(struct transfer_state *state, struct transfer *transfer);
void footprint_record_get(struct transfer_state *state, struct pending_transfer *pending);
void footprint_acquire_flag(struct transfer_state *state, struct pending_transfer *pending);

/* A receiver that has seen its reply may change the source at once, so a broadcast with peers is recorded
 * when its data moves, as a get that ended when it was issued. */
void footprint_record_broadcast(struct transfer_state *state, struct pending_transfer *pending);

/* See history_share_put. */
void footprint_share_put(struct transfer_state *state, struct pending_transfer *pending);

#endif
