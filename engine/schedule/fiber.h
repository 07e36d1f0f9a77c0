/* The life of a core: its pthread, and the loop that runs one kernel after another. Cores are made once,
 * after their slots are mapped, and never end. */
#ifndef SWEMU_ENGINE_SCHEDULE_FIBER_H
#define SWEMU_ENGINE_SCHEDULE_FIBER_H

#include "engine/state.h"

/* Returns when all 64 can be made ready, or stops the program. */
void fibers_create(struct group_scheduler *scheduler);

#endif
