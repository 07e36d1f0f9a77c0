#include "engine/group_table.h"

#include "engine/state.h"

int groups_per_rank = 1;

static _Atomic(struct group *) groups[CHIP_MOST_GROUPS];

bool group_can_run(struct group *group)
{
    struct group_scheduler *scheduler = scheduler_of(group);
    EACH_CORE (number, group_unfinished(group)) {
        bool is_ready = LOAD_RELAXED(scheduler->fibers[number]->queue->ready) & core_bit(number);
        struct activity *activity = activity_of(scheduler, number);
        bool is_blocked = LOAD_RELAXED(activity->kind) && LOAD_RELAXED(activity->turns) == 0;
        if (!is_blocked || is_ready) {
            return true;
        }
    }
    return false;
}

void group_table_add(struct group *group)
{
    atomic_store_explicit(&groups[group->number], group, memory_order_release);
}

struct group *group_numbered(int number)
{
    return number < CHIP_MOST_GROUPS ? atomic_load_explicit(&groups[number], memory_order_acquire) : NULL;
}

int group_on_chip(const struct group *group)
{
    return (process_rank() % (this_chip->groups / groups_per_rank) * groups_per_rank + group->number) %
           this_chip->groups;
}

uint64_t group_unfinished(struct group *group)
{
    struct group_scheduler *scheduler = scheduler_of(group);
    uint64_t cores = 0;
    for (int number = 0; number < scheduler->queue_count; number++) {
        cores |= run_queue_unfinished(scheduler, &scheduler->queues[number]);
    }
    return cores;
}

uint64_t group_started(struct group *group)
{
    return LOAD_RELAXED(scheduler_of(group)->started);
}
