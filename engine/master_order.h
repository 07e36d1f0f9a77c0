/* A fixed order among the threads of a program that has several masters, for a listener that asks for one.
 *
 * A thread stops at each step, which is a call that starts or joins cores, and at each wait point. When all
 * the program's threads have stopped so, or wait for one another, the one that has been stopped for longest
 * goes on alone. So the order depends on the program, and not on how fast its threads are. */
#ifndef SWEMU_ENGINE_MASTER_ORDER_H
#define SWEMU_ENGINE_MASTER_ORDER_H

#include <stdbool.h>
#include <stdint.h>

/* Around each step. They also raise the event `master_step`. */
void master_step_begin(void);
void master_step_end(void);

/* Whether the threads take turns now. If so, a step that waits must keep passing its turn on. */
bool masters_take_turns(void);

/* Any thread may ask this of another, by its id in tasks.h. */
bool master_awaits_turn(unsigned long id);

enum master_wait {
    MASTER_RUNS_CORES,
    MASTER_IDLES, /* it has no kernel to run */
};

/* In a step that waits. */
void master_pass_turn(enum master_wait wait);

/* At a wait point of any thread that is not a core. Within a step it does nothing. */
void master_wait_point(enum master_wait wait);

/* The nanoseconds for which a listener that wants a fixed order waits for a master. */
int64_t master_patience(void);

#endif
