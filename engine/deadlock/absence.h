/* Under a listener, cores run only while their master waits for them at a wait point or in a join. This looks
 * for signs that a master waits for them elsewhere. */
#ifndef SWEMU_ENGINE_DEADLOCK_ABSENCE_H
#define SWEMU_ENGINE_DEADLOCK_ABSENCE_H

#include "engine/events.h"
#include "engine/state.h"

/* On the watchdog, at each tick while the team's master has left ready cores alone since that time. */
enum absence absence_judge(struct group_scheduler *leader, int64_t since, int64_t now);

#endif
