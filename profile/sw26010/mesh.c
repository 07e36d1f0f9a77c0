#include "profile/sw26010/mesh.h"

#include <sys/param.h>

enum {
    QUEUE_SLOTS = 64, /* a power of two, above the messages that can be on their way to one queue */
};

struct timed_queue {
    unsigned put_count;
    ticks_t link_free;
    ticks_t slots[QUEUE_SLOTS]; /* when each message arrives; after the get, when its slot became free */
};

static struct timed_queue queues[CHIP_MOST_GROUPS][2][CHIP_CORES];

/* A cache of the running core's state, which saves following four pointers for each message. */
static _Thread_local struct {
    const ticks_t *now;
    struct timed_queue *queues[2];
    unsigned got_counts[2];
} own;

void mesh_time_begin(struct core *core)
{
    own.now = clock_of(core)->now;
    for (int direction = 0; direction < 2; direction++) {
        own.queues[direction] = &queues[core->group->number][direction][core->number];
    }
}

void mesh_time_offer(struct core *core, site_t site)
{
    (void)site;
    if (swemu_meter.loads | swemu_meter.stores) {
        clock_charge(clock_of(core));
    }
}

/* Makes the core wait until that time, if it is earlier. Returns the core's time afterwards. */
static inline ticks_t await(struct core *core, ticks_t until, site_t site)
{
    ticks_t now = *own.now + swemu_meter.ticks;
    if (until <= now) {
        return now;
    }
    clock_charge(clock_of(core));
    clock_wait(clock_of(core), STATE_SYNC, until, site);
    return until;
}

void mesh_time_put(struct core *core, enum swemu_direction direction, uint64_t receivers, site_t site)
{
    struct timed_queue *all = own.queues[direction] - core->number;
    ticks_t room = 0;
    for (uint64_t rest = receivers; rest;) {
        const struct timed_queue *queue = &all[cores_take(&rest)];
        room = MAX(room, queue->slots[(queue->put_count - SW26010_MESSAGE_DEPTH) % QUEUE_SLOTS]);
    }
    ticks_t arrival = await(core, room, site) + this_chip->costs->message_ticks;
    for (uint64_t rest = receivers; rest;) {
        struct timed_queue *queue = &all[cores_take(&rest)];
        ticks_t delivered = MAX(arrival, queue->link_free);
        queue->slots[queue->put_count++ % QUEUE_SLOTS] = delivered;
        queue->link_free = delivered + this_chip->costs->message_gap_ticks;
    }
    struct core_clock *clock = clock_of(core);
    clock_count(clock, COUNT_MESSAGES, site);
    if (clock->group->asleep & receivers) {
        clock_wake_pollers(clock->group, receivers, arrival);
    }
}

void mesh_time_get(struct core *core, enum swemu_direction direction, site_t site)
{
    mesh_time_offer(core, site);
    ticks_t *slot = &own.queues[direction]->slots[own.got_counts[direction]++ % QUEUE_SLOTS];
    *slot = await(core, *slot, site);
}
