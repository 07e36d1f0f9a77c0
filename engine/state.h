/* The scheduler's data structures. Only files in engine/ include this.
 *
 * Each slave core is a fiber: a user-level thread with its own stack and thread-local storage. The 64 cores
 * are divided among a few run queues, neighbours together. Each run queue has an owner, the worker that runs
 * its ready cores. A worker is one of our threads, or the master while it joins. An idle worker steals from
 * other run queues. When every core runs on its own pthread, each has a run queue to itself, and nothing is
 * switched or stolen.
 *
 * Under bsub -mpecg one master drives several groups, its team. They are the process's first groups, and
 * group 0 is their leader, which keeps the master's records. Any other group is a team of one. */
#ifndef SWEMU_ENGINE_STATE_H
#define SWEMU_ENGINE_STATE_H

#include "engine/host/lock.h"
#include "engine/launch.h"
#include "engine/wait_kind.h"

#include <setjmp.h>

/* A processing element (PE) is a slave core, by its number, or the group's master. */
enum {
    PE_MASTER = CHIP_CORES,
    PE_COUNT
};

enum sample_stage {
    SAMPLE_NONE,
    SAMPLE_WANTED,
    SAMPLE_BEGUN,
    SAMPLE_TAKEN,
};

/* What a PE is doing, published for the watchdog. Only that PE writes it, except for `sample_stage`. A turn
 * is one iteration of a wait loop. */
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
    _Atomic(const volatile void *) counter;
    atomic_size_t counter_bytes;
};

struct fiber {
    _Alignas(2 * CACHE_LINE_BYTES) struct core core;
    struct context context;
    struct worker *worker;
    atomic_bool is_in_kernel;
    atomic_bool cancelled;
    bool has_own_launch;
    atomic_uint granted_stretch; /* the period between two waits in which core_catch_up last timed out */
    struct activity activity;    /* a switch touches nothing after its `turns`, and so only two cache lines */
    struct run_queue *queue;
    char *stack_top;
    struct launch own_launch;
    jmp_buf *between_kernels;
};

/* The queue is a set of cores, one bit for each. */
struct run_queue {
    _Alignas(PREFETCH_BYTES) _Atomic uint64_t ready;
    _Atomic uint64_t unfinished;
    _Atomic uint64_t last_bit; /* of the core that ran last; 0 once all have finished */
    atomic_uint generation;    /* the last of the group's that it has taken in */
    /* On a cache line of their own, since a waker reads them just before it writes `ready`. */
    _Alignas(2 * CACHE_LINE_BYTES) _Atomic(struct worker *) owner;
    uint64_t cores;
    int number;
    /* How often its last unfinished core has finished. Only the master reads this line. */
    _Alignas(2 * CACHE_LINE_BYTES) atomic_uint drains;
};

/* A thread that runs fibers. */
struct worker {
    _Alignas(2 * CACHE_LINE_BYTES) struct context context; /* its own, while it runs a fiber */
    struct group_scheduler *scheduler;
    _Atomic(struct run_queue *) queue; /* the one that it owns, or owned last */
    _Atomic(struct fiber *) current;
    struct fiber *dequeued; /* taken by a fiber that could not switch to it yet */
    atomic_uint switches;
    unsigned idle_turns; /* turns of spins since a core last did anything else */
    unsigned polls;
    _Alignas(2 * CACHE_LINE_BYTES) atomic_uint asleep;
    atomic_bool spare; /* it owns no run queue, and can be given one */
    struct worker *next_worker;
    atomic_int thread_id;
    atomic_int cpu_clock;
};

/* All the scheduling state of one core group. */
struct group_scheduler {
    struct group group;
    struct group_scheduler *leader;
    atomic_int team_size; /* in a leader */
    _Atomic(void *)
        master_thread; /* in a leader: the thread pointer of the thread that last spawned or joined */
    atomic_bool is_taking_turns; /* in a leader: the master joins, and runs all the team's cores by turns */
    struct fiber *fibers[CHIP_CORES];
    struct run_queue queues[CHIP_CORES];
    uint8_t queue_of[CHIP_CORES];
    int queue_count;
    bool on_own_threads;
    bool direct;       /* fibers may switch straight to one another */
    bool switches_fpu; /* the program uses the floating-point state, so a switch must save it */
    atomic_bool owned;
    atomic_bool workers_lock;
    struct worker *workers;
    atomic_uint threads_started;
    struct worker master;
    _Alignas(2 * CACHE_LINE_BYTES) struct launch launch; /* of the cores that have none of their own */
    _Alignas(2 * CACHE_LINE_BYTES) atomic_uint generation;
    _Alignas(2 * CACHE_LINE_BYTES) _Atomic uint64_t started; /* and not yet joined */
    atomic_bool whole;
    atomic_uint launches;
    struct activity master_activity;
    atomic_uint fills[CHIP_CORES]; /* how often each run queue has got unfinished cores when it had none */
};

/* A spawn or a barrier makes all cores ready by one write, however many workers there are: it adds
 * GENERATION_STEP to the group's generation. Whoever looks at a run queue next brings that up to date, and
 * meanwhile holds it by adding 1. The group can be only one step ahead, since its next step needs all cores.
 */
enum {
    GENERATION_STEP = 2
};

static inline bool run_queue_has_ready(struct group_scheduler *scheduler, struct run_queue *queue)
{
    return atomic_load(&queue->generation) + GENERATION_STEP == atomic_load(&scheduler->generation) ||
           atomic_load(&queue->ready);
}

static inline uint64_t run_queue_unfinished(struct group_scheduler *scheduler, struct run_queue *queue)
{
    unsigned latest = atomic_load(&scheduler->generation);
    return (int)(latest - atomic_load(&queue->generation)) > 0 ? queue->cores
                                                               : atomic_load(&queue->unfinished);
}

/* Whether some core is unfinished. It reads no cache line that a worker writes for each core. */
static inline bool group_is_busy(struct group_scheduler *scheduler)
{
    for (int number = 0; number < scheduler->queue_count; number++) {
        if (atomic_load(&scheduler->queues[number].drains) != atomic_load(&scheduler->fills[number])) {
            return true;
        }
    }
    return false;
}

static inline struct fiber *fiber_of(const struct core *core)
{
    return (struct fiber *)core;
}

static inline struct group_scheduler *scheduler_of(const struct group *group)
{
    return (struct group_scheduler *)group;
}

/* A team's schedulers lie side by side, from its leader to just before this. */
static inline struct group_scheduler *team_end(const struct group_scheduler *scheduler)
{
    return scheduler->leader + atomic_load_explicit(&scheduler->leader->team_size, memory_order_acquire);
}

static inline bool has_team(const struct group_scheduler *scheduler)
{
    return team_end(scheduler) > scheduler->leader + 1;
}

static inline struct activity *activity_of(struct group_scheduler *scheduler, int pe)
{
    return pe == PE_MASTER ? &scheduler->leader->master_activity : &scheduler->fibers[pe]->activity;
}

/* NULL for the master. */
static inline struct core *pe_core(struct group_scheduler *scheduler, int pe)
{
    return pe == PE_MASTER ? NULL : &scheduler->fibers[pe]->core;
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
