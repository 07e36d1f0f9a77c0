/* Waits that look like a deadlock, but cannot be proved one. When every unfinished core and the master have
 * each been in one wait for ten seconds, this says where, once, and lets the program run on. */
#ifndef SWEMU_ENGINE_DEADLOCK_STALL_H
#define SWEMU_ENGINE_DEADLOCK_STALL_H

#include "engine/state.h"

/* On the watchdog, as often as it likes. */
void stall_check(struct group_scheduler *leader, int64_t now);

#endif
