/* Vector clocks, which say what the program guarantees to have happened. An agent is a core or its master.
 * An agent's epoch advances only when it records an access after it has synchronised, so a loop that only
 * passes messages comes to rest, and copies no clocks. */
#ifndef SWEMU_CHECK_CLOCK_H
#define SWEMU_CHECK_CLOCK_H

#include "chip/chip.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    AGENT_MASTER = CHIP_CORES,
    AGENTS,
    AGENTS_PADDED = (AGENTS + 3) / 4 * 4,
    EPOCH_NEVER = INT32_MAX,
};

/* The last epoch of each agent that is known to be over. It is shared, and then does not change. */
struct knowledge {
    int32_t over[AGENTS_PADDED];
    uint64_t serial; /* differs whenever the contents do */
    size_t holders;
    struct knowledge *next_free;
};

/* What an agent hands to those that synchronise with it. */
struct moment {
    struct knowledge *knowledge;
    int32_t epoch;
    int agent;
};

struct clock {
    struct moment now;
    bool closed; /* the next access begins an epoch */
    uint64_t serial_seen[AGENTS];
};

extern size_t knowledge_count;

uint64_t clock_new_serial(void);
void knowledge_free(struct knowledge *knowledge);

static inline void knowledge_drop(struct knowledge *knowledge)
{
    if (knowledge && --knowledge->holders == 0) {
        knowledge_free(knowledge);
    }
}

static inline struct knowledge *knowledge_hold(struct knowledge *knowledge)
{
    knowledge->holders++;
    return knowledge;
}

void clock_start(struct clock *clock, int agent);

/* The epoch of an access that happens now. At the limit, time stands still and hides races. */
static inline int32_t clock_stamp(struct clock *clock)
{
    if (clock->closed) {
        clock->closed = false;
        clock->now.epoch += clock->now.epoch < EPOCH_NEVER - 1;
    }
    return clock->now.epoch;
}

/* The caller must drop the moment's knowledge. */
static inline struct moment clock_release(struct clock *clock)
{
    clock->closed = true;
    knowledge_hold(clock->now.knowledge);
    return clock->now;
}

void clock_merge(struct clock *clock, struct moment moment);

/* The moment's knowledge may be NULL. */
static inline void clock_acquire(struct clock *clock, struct moment moment)
{
    const struct knowledge *mine = clock->now.knowledge;
    if (mine->over[moment.agent] < moment.epoch ||
        (moment.knowledge && moment.knowledge != mine &&
         moment.knowledge->serial != clock->serial_seen[moment.agent])) {
        clock_merge(clock, moment);
    }
}

/* Everything that any of the agents has done comes before all that they will do. */
void clock_meet(struct clock *const *clocks, int count);

#endif
