/* Choosing and switching to the next core. A core's bit in its lane's ready set is the right to run it:
 * whoever clears the bit resumes the core. */
#ifndef SWEMU_ENGINE_SCHEDULE_SCHEDULER_H
#define SWEMU_ENGINE_SCHEDULE_SCHEDULER_H

#include "engine/state.h"

/* Gives up the thread until the fiber is made ready. */
void fiber_suspend(struct fiber *fiber);

/* A core on its own pthread waits for its first launch in this, as a fiber's does by not being resumed. */
void fiber_sleep(struct fiber *fiber);

/* Runs one ready core of the lane, and whatever that one switches to. Returns false if none was ready. */
bool runner_run(struct runner *runner, struct lane *lane);

void runner_ring(struct runner *runner);

/* Sleeps until runner_ring, unless `wanted` says that there is something to do after all. */
void runner_sleep(struct runner *runner, bool (*wanted)(struct runner *runner));

#endif
