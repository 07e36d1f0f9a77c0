/* Vector clocks, which say what the program guarantees to have happened. An agent is a core or its master.
 * An agent's epoch advances only when it records an access after it has synchronised, so a loop that only
 * passes messages comes to rest, and copies no clocks. */
#ifndef SWEMU_CHECK_RACE_CLOCK_H
#define SWEMU_CHECK_RACE_CLOCK_H

#include "check/base/access.h"

enum {
    THREADS_PADDED = (THREADS + 3) / 4 * 4,
    EPOCH_NEVER = INT32_MAX,
};

/* The last epoch of each agent that is known to be over. It is shared, and then does not change. */
struct vector_clock {
    int32_t epochs[THREADS_PADDED];
    uint64_t serial; /* differs whenever the contents do */
    size_t references;
    struct vector_clock *next_free;
};

/* What an agent hands to those that synchronise with it. */
struct timestamp {
    struct vector_clock *vector;
    int32_t epoch;
    int thread;
};

struct thread_clock {
    struct timestamp now;
    bool epoch_ended; /* the next access begins an epoch */
    uint64_t serial_seen[THREADS];
};

extern size_t vector_clock_count;

uint64_t clock_new_serial(void);
void vector_clock_free(struct vector_clock *vector);

static inline void vector_clock_unref(struct vector_clock *vector)
{
    if (vector && --vector->references == 0) {
        vector_clock_free(vector);
    }
}

static inline struct vector_clock *vector_clock_ref(struct vector_clock *vector)
{
    vector->references++;
    return vector;
}

void clock_start(struct thread_clock *clock, int thread);

/* The epoch of an access that happens now. At the limit, time stands still and hides races. */
static inline int32_t clock_epoch(struct thread_clock *clock)
{
    if (clock->epoch_ended) {
        clock->epoch_ended = false;
        clock->now.epoch += clock->now.epoch < EPOCH_NEVER - 1;
    }
    return clock->now.epoch;
}

/* The caller must drop the moment's knowledge. */
static inline struct timestamp clock_release(struct thread_clock *clock)
{
    clock->epoch_ended = true;
    vector_clock_ref(clock->now.vector);
    return clock->now;
}

void clock_merge(struct thread_clock *clock, struct timestamp timestamp);

/* The moment's knowledge may be NULL. */
static inline void clock_acquire(struct thread_clock *clock, struct timestamp timestamp)
{
    const struct vector_clock *mine = clock->now.vector;
    if (mine->epochs[timestamp.thread] < timestamp.epoch ||
        (timestamp.vector && timestamp.vector != mine &&
         timestamp.vector->serial != clock->serial_seen[timestamp.thread])) {
        clock_merge(clock, timestamp);
    }
}

/* Everything that the first thread has done happens before all that the other will do. */
void clock_order(struct thread_clock *first, struct thread_clock *then);

/* Everything that any of the agents has done comes before all that they will do. */
void clock_barrier(struct thread_clock *const *clocks, int count);

#endif
