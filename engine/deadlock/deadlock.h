/* Deadlock, by reasoning. Two looks at a group prove one if, between them, every unfinished core has stayed
 * in one wait, each spin among them has gone round twice more, and nothing outside the group can end any of
 * the waits. How long the looks are apart does not matter, so a slow machine cannot cause a false report. */
#ifndef SWEMU_ENGINE_DEADLOCK_DEADLOCK_H
#define SWEMU_ENGINE_DEADLOCK_DEADLOCK_H

#include "engine/state.h"

/* Raises the fault if there is one. `queued` says that a transfer or a message is still on its way. */
void deadlock_look(struct crew *crew, bool queued);

/* Whether one of these cores, or the master, spins on a variable in which a spin counts its turns. */
bool deadlock_is_count_watched(struct crew *crew, uint64_t cores);

#endif
