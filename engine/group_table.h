/* The core groups that this process has created. Any thread may call these, and groups are never destroyed.
 */
#ifndef SWEMU_ENGINE_GROUP_TABLE_H
#define SWEMU_ENGINE_GROUP_TABLE_H

#include "engine/core.h"

/* NULL if the process has not made that many. */
struct group *group_numbered(int number);

#define EACH_GROUP(each) \
    for (struct group * (each) = group_numbered(0); (each); (each) = group_numbered((each)->number + 1))

/* How many of a node's groups each rank is given. A chip's module may set it before main. */
extern int groups_per_rank;

/* The group's number on its chip, as programs see it: ranks fill a node's groups in turn. */
int group_on_chip(const struct group *group);

/* Sets of cores. A core is unfinished until its kernel returns, and started until the master has joined it.
 */
uint64_t group_started(struct group *group);
uint64_t group_unfinished(struct group *group);

/* Whether one of its cores is running, or is ready to. */
bool group_can_run(struct group *group);

/* Makes a new group, which has the next number, visible to other threads. */
void group_table_add(struct group *group);

#endif
