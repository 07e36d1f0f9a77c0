/* Proves a deadlock by comparing two snapshots of a group. There is one if every unfinished core has stayed
 * in the same wait, each spin loop among them has run two more iterations, and nothing outside the group can
 * end any of the waits. The time between the snapshots does not matter, so a slow machine cannot cause a
 * false report. */
#ifndef SWEMU_ENGINE_DEADLOCK_DEADLOCK_H
#define SWEMU_ENGINE_DEADLOCK_DEADLOCK_H

#include "engine/state.h"

/* Raises the fault if there is one. `queued` says that a transfer or a message is still on its way. */
void deadlock_check(struct group_scheduler *scheduler, bool queued);

/* Whether one of these cores, or the master, spins on a variable in which a spin counts its turns. */
bool deadlock_is_count_watched(struct group_scheduler *scheduler, uint64_t cores);

#endif
