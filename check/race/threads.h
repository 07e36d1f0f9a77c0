/* The order between the threads of a process that are not cores, and so between the kernels of several
 * masters. It errs towards order: once a thread has used any lock, barrier or flag, every master comes after
 * what that thread knew, and its own next spawn comes after all that the masters have joined. */
#ifndef SWEMU_CHECK_RACE_THREADS_H
#define SWEMU_CHECK_RACE_THREADS_H

#include "check/race/race.h"

/* Whether checked code has created a thread. It needs no serial lock, unlike the rest. */
bool threads_exist(void);

/* Passes on what the threads have released. Call it before a master's clock is used or changed. */
void threads_catch_up(void);

/* On a master, before it spawns. `is_checked` is whether its code is. */
void threads_spawn(struct group_state *leader, bool is_checked);

#endif
