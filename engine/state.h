/* The engine's private view of cores and groups. Only files in engine/ include it.
 *
 * A core is a fiber. The cores are dealt out to lanes, whole rows together, and a lane's ready cores are run
 * by its keeper: a worker thread, or the master while it joins. An idle keeper steals from other lanes. When
 * every core runs on its own pthread, each has a lane to itself, and nothing is switched or stolen. */
#ifndef SWEMU_ENGINE_STATE_H
#define SWEMU_ENGINE_STATE_H

#include "engine/host/lock.h"
#include "engine/launch.h"
#include "engine/wait_kind.h"

#include <setjmp.h>

/* An agent is a core, by its number, or the group's master. */
enum {
    AGENT_MASTER = CHIP_CORES,
    AGENTS
};

enum sample_stage {
    SAMPLE_NONE,
    SAMPLE_WANTED,
    SAMPLE_BEGUN,
    SAMPLE_TAKEN,
};

/* What a core or a master is doing, for the watchdog. Only the owner writes it, but for `sample_stage`. */
struct activity {
    _Atomic(const struct wait_kind *) kind; /* NULL while it computes */
    _Atomic(site_t) site;
    _Atomic(const volatile void *) word;
    _Atomic int64_t value;
    atomic_uint waits; /* waits begun */
    atomic_uint turns; /* turns of the present spin; 0 if it is blocked instead */
    atomic_int sample_stage;
    atomic_uint overdue_turns; /* of loops that had been polling for long */
    _Atomic(site_t) overdue_site;
    /* The present spin's: see struct spin. */
    atomic_int spin_flags;
    _Atomic(const volatile void *) tally;
    atomic_size_t tally_bytes;
};

struct fiber {
    _Alignas(2 * CACHE_LINE_BYTES) struct core core;
    struct context context;
    struct runner *runner;
    struct lane *lane;
    atomic_bool is_in_kernel;
    atomic_uint granted_stretch; /* of computing, in which it has had its head start */
    atomic_bool cancelled;
    bool has_own_launch;
    struct activity activity;
    char *stack_top;
    struct launch own_launch;
    jmp_buf between_kernels;
};

struct lane {
    _Alignas(2 * CACHE_LINE_BYTES) _Atomic uint64_t ready;
    _Atomic uint64_t unfinished;
    /* Reading these must not pull in the line above just before it is written. */
    _Alignas(2 * CACHE_LINE_BYTES) _Atomic(struct runner *) keeper;
    uint64_t cores;
    int number;
};

/* A thread that runs fibers. */
struct runner {
    _Alignas(2 * CACHE_LINE_BYTES) struct context context; /* its own, while it runs a fiber */
    struct crew *crew;
    _Atomic(struct lane *) lane; /* the one that it keeps, or kept last */
    _Atomic(struct fiber *) current;
    struct fiber *claimed; /* taken by a fiber that could not switch to it yet */
    atomic_uint switches;
    uint64_t last_bit;   /* of the core that it ran last; 0 once their lane has finished */
    unsigned idle_turns; /* turns of spins since a core last did anything else */
    unsigned polls;
    _Alignas(2 * CACHE_LINE_BYTES) atomic_uint asleep;
    atomic_bool spare; /* it keeps no lane, and can be given one */
    struct runner *next_worker;
    atomic_int thread_id;
    atomic_int cpu_clock;
};

struct crew {
    struct group group;
    struct fiber fibers[CHIP_CORES];
    struct lane lanes[CHIP_CORES];
    uint8_t lane_of[CHIP_CORES];
    int lane_count;
    bool on_own_threads;
    bool direct;       /* fibers may switch straight to one another */
    bool switches_fpu; /* the program uses the floating-point state, so a switch must save it */
    atomic_bool owned;
    atomic_bool workers_lock;
    struct runner *workers;
    atomic_uint threads_started;
    struct runner master;
    _Alignas(2 * CACHE_LINE_BYTES) struct launch launch; /* of the cores that have none of their own */
    _Alignas(2 * CACHE_LINE_BYTES) atomic_int busy_lanes;
    _Alignas(2 * CACHE_LINE_BYTES) _Atomic uint64_t started; /* and not yet joined */
    atomic_bool whole;
    atomic_uint launches;
    struct activity master_activity;
};

static inline struct fiber *fiber_of(const struct core *core)
{
    return (struct fiber *)core;
}

static inline struct crew *crew_of(const struct group *group)
{
    return (struct crew *)group;
}

static inline struct activity *activity_of(struct crew *crew, int agent)
{
    return agent == AGENT_MASTER ? &crew->master_activity : &crew->fibers[agent].activity;
}

/* NULL for the master. */
static inline struct core *agent_core(struct crew *crew, int agent)
{
    return agent == AGENT_MASTER ? NULL : &crew->fibers[agent].core;
}

static inline void activity_begin(struct activity *activity, const struct wait_kind *kind, site_t site,
                                  int64_t value)
{
    STORE_RELAXED(activity->site, site);
    STORE_RELAXED(activity->value, value);
    STORE_RELAXED(activity->turns, 0);
    STORE_RELAXED(activity->waits, LOAD_RELAXED(activity->waits) + 1);
    atomic_store_explicit(&activity->kind, kind, memory_order_release);
}

static inline struct wait activity_wait(struct activity *activity)
{
    const struct wait_kind *kind = atomic_load_explicit(&activity->kind, memory_order_acquire);
    return (struct wait){kind, LOAD_RELAXED(activity->site), LOAD_RELAXED(activity->word),
                         LOAD_RELAXED(activity->value)};
}

#endif
