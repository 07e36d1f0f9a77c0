/* The times in a core's queue of register messages. A message arrives a latency after its put, and not too
 * soon after the one before it. A put waits until the message SW26010_MESSAGE_DEPTH before it has been got.
 */
#ifndef SWEMU_PROFILE_SW26010_QUEUE_H
#define SWEMU_PROFILE_SW26010_QUEUE_H

#include "chip/costs.h"
#include "engine/core.h"

#include <sys/param.h>

enum {
    QUEUE_SLOTS = 64,  /* a power of two, above the messages that can be on their way to one queue */
    REPLAY_SLOTS = 16, /* a replay needs no more, and is quicker if they fit the host's cache */
};

struct timed_queue {
    unsigned put_count;
    unsigned got_count;
    unsigned announced; /* by the senders' runs: see replay.h */
    int last_sender;
    uint64_t waiting_senders; /* whose replay has stopped at this queue */
    ticks_t link_free;
    ticks_t slots[QUEUE_SLOTS]; /* when each message arrives; after the get, when its slot became free */
};

extern struct timed_queue timed_queues[CHIP_MOST_GROUPS][2][CHIP_CORES];

/* Indexed by the receiver's number. */
static inline struct timed_queue *queues_of(const struct group *group, int direction)
{
    return timed_queues[group->number][direction];
}

/* In these three, `ring` is the number of slots in use. The first gives the time when the queue has room. */
static inline ticks_t queue_room(const struct timed_queue *queue, unsigned ring)
{
    return queue->slots[(queue->put_count - SW26010_MESSAGE_DEPTH) % ring];
}

static inline void queue_put(struct timed_queue *queue, ticks_t arrival, ticks_t gap, unsigned ring)
{
    ticks_t delivered = MAX(arrival, queue->link_free);
    queue->slots[queue->put_count++ % ring] = delivered;
    queue->link_free = delivered + gap;
}

/* The next message's slot. The caller replaces its arrival with the time of the get. */
static inline ticks_t *queue_take(struct timed_queue *queue, unsigned ring)
{
    return &queue->slots[queue->got_count++ % ring];
}

#endif
