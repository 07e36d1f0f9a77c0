/* The events that only order threads: spawns, joins, barriers and signals. The caller must hold the serial
 * lock. */
#ifndef SWEMU_CHECK_RACE_ORDER_H
#define SWEMU_CHECK_RACE_ORDER_H

#include "check/race/master.h"

/* On the master that drives the log's group. */
void order_spawn(struct master_log *log, uint64_t cores, site_t site);
void order_join(struct master_log *log, uint64_t cores);

void order_barrier(struct group *group, uint64_t cores);

/* The same cores of each of these groups have met. */
void order_groups(uint64_t groups, uint64_t cores);

/* Before and after the master's handler. */
void order_signal(struct master_log *log, const struct core *sender, bool finished);

#endif
