/* The threads that run a group's lanes, the master among them. Lane 0 is the master's: while the master is
 * away, the other workers steal from it, or the watchdog gives it a keeper. */
#ifndef SWEMU_ENGINE_SCHEDULE_WORKER_H
#define SWEMU_ENGINE_SCHEDULE_WORKER_H

#include "engine/state.h"

/* Makes a spare worker, or a new one, the lane's keeper. The old keeper becomes a spare when its core next
 * waits. Returns 0 or an errno value. */
int lane_hand_over(struct crew *crew, struct lane *lane);

/* Returns when every core has finished. */
void master_work(struct crew *crew);

/* Sees to it that cores get on while the master is in a loop of its own. */
void master_stand_aside(struct crew *crew);

#endif
