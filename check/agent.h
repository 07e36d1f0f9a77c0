/* The checker's state for each core and each group. Only the holder of the serial lock may touch it. */
#ifndef SWEMU_CHECK_AGENT_H
#define SWEMU_CHECK_AGENT_H

#include "check/block.h"
#include "check/claim.h"
#include "check/flight.h"
#include "check/history.h"
#include "check/master.h"
#include "check/message.h"
#include "check/object.h"
#include "engine/core.h"

struct agent {
    struct core *core;
    struct history *history;
    struct clock clock;
    unsigned hooks;
    bool blind;                /* its kernel has run code that cannot be observed */
    const volatile void *lock; /* a word that it has taken from 0 with an atomic operation */
    const char *flag;          /* the word in main memory that it last waited on */
    struct flights flights;
    struct claims claims;
    struct inbox inboxes[2];
    struct objects objects;
    struct block_cache blocks;
};

struct team {
    struct group *group;
    uint64_t running; /* spawned and not joined */
    unsigned spawns;
    site_t spawn_site;
    struct clock master;
    struct master_log log;
    struct history history;
    struct agent agents[CHIP_CORES];
};

/* A load, a store or one side of a transfer, by a core. */
struct access {
    const char *address;
    const char *base;
    size_t bytes;
    unsigned flags; /* enum swemu_access_flags */
    bool writes;
    bool transfer;
    site_t site;
    struct content content;
};

/* The tag that the base had when the program took it. */
static inline uint8_t tag_in_flags(unsigned flags)
{
    return (uint8_t)(flags >> SWEMU_ACCESS_TAG_SHIFT);
}

static inline struct agent *agent_of(const struct core *core)
{
    return core->listener_data;
}

static inline struct team *team_of(const struct agent *agent)
{
    return agent->core->group->listener_data;
}

static inline bool in_slots(const volatile void *address)
{
    return (uintptr_t)address - (uintptr_t)slots.base < __atomic_load_n(&slots.bytes, __ATOMIC_RELAXED);
}

static inline bool ranges_overlap(const char *one, size_t one_bytes, const char *other, size_t other_bytes)
{
    return one < other + other_bytes && other < one + one_bytes;
}

/* The plain store that frees a lock counts as part of it. */
static inline void agent_note_atomic(struct agent *agent, const volatile void *word)
{
    if (*(const volatile char *)word == 0) {
        agent->lock = word;
    }
}

/* Call it before the agent releases its clock to others. */
static inline void agent_publish(struct agent *agent, bool at_barrier)
{
    if (agent->flights.unpublished) {
        flights_publish(agent);
    }
    if (agent->claims.disarmed) {
        claims_rearm(agent, at_barrier);
    }
}

#endif
