/* Starting kernels on a group's cores, and waiting for them. Only the group's master may call these, and it
 * starts only cores that have finished. */
#ifndef SWEMU_ENGINE_GROUP_H
#define SWEMU_ENGINE_GROUP_H

#include "engine/group_table.h"
#include "engine/launch.h"

/* Gives the calling thread a group, as this_group, until the thread ends. */
void group_acquire(site_t site);

void group_start(struct group *group, const struct launch *launch);

/* Joins the cores. If they are all that were started, the master runs cores itself meanwhile. */
void group_wait(struct group *group, uint64_t cores, site_t site);

#endif
