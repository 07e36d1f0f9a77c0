#include "engine/group.h"

#include "abi/hooks.h"
#include "engine/deadlock/alert.h"
#include "engine/deadlock/sample.h"
#include "engine/deadlock/watchdog.h"
#include "engine/events.h"
#include "engine/fault/fault.h"
#include "engine/host/image.h"
#include "engine/host/placement.h"
#include "engine/host/thread.h"
#include "engine/master_order.h"
#include "engine/schedule/scheduler.h"
#include "engine/schedule/worker.h"
#include "engine/slot.h"
#include "engine/wait.h"

#include <pthread.h>

enum {
    FIBERS_BETWEEN_QUEUES = 2 * PREFETCH_BYTES / sizeof(struct fiber),
    ROUNDS_PER_TURN = 64, /* of all its cores, before a master that joins lets another go on */
};

const struct core_services *services;
_Thread_local struct group *this_group;

static struct group_scheduler schedulers[CHIP_MOST_GROUPS];
static struct worker own_workers[CHIP_MOST_GROUPS][CHIP_CORES];
static pthread_mutex_t schedulers_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t owner_key;
static pthread_key_t loan_key;
static bool first_is_lent;
static bool forked;

static void assign_cores(struct group_scheduler *scheduler)
{
    static struct fiber fibers[CHIP_MOST_GROUPS][CHIP_CORES * (1 + FIBERS_BETWEEN_QUEUES)];
    for (int number = 0; number < CHIP_CORES; number++) {
        int queue = number * scheduler->queue_count / CHIP_CORES;
        struct fiber *fiber = &fibers[scheduler->group.number][number + queue * FIBERS_BETWEEN_QUEUES];
        scheduler->fibers[number] = fiber;
        scheduler->queue_of[number] = (uint8_t)queue;
        scheduler->group.cores[number] = &fiber->core;
        fiber->core.group = &scheduler->group;
        fiber->core.number = number;
        fiber->core.slot = slot_address(scheduler->group.number, number);
        fiber->queue = &scheduler->queues[queue];
        fiber->queue->number = queue;
        fiber->queue->cores |= core_bit(number);
        if (scheduler->on_own_threads) {
            fiber->worker = &own_workers[scheduler->group.number][number];
            fiber->worker->scheduler = scheduler;
            STORE_RELAXED(fiber->worker->queue, fiber->queue);
            STORE_RELAXED(fiber->queue->owner, fiber->worker);
        }
    }
}

/* Whether it calls <fenv.h> or Fortran's IEEE modules, without which a core cannot tell its state from
 * another's. */
static bool program_uses_fpu_state(void)
{
    static const char *const parts[] = {"feset",    "feget",    "fetest", "fehold",
                                        "feupdate", "feenable", "ieee_"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        if (image_links_name(parts[i])) {
            return true;
        }
    }
    return false;
}

static struct group_scheduler *create(int number, struct group_scheduler *leader)
{
    struct group_scheduler *scheduler = &schedulers[number];
    scheduler->leader = leader;
    STORE_RELAXED(scheduler->team_size, 1);
    scheduler->group.number = number;
    scheduler->master.scheduler = scheduler;
    scheduler->queue_count = placement_add_group(number);
    scheduler->on_own_threads = scheduler->queue_count == CHIP_CORES;
    scheduler->direct = !scheduler->on_own_threads && !listener;
    scheduler->switches_fpu = program_uses_fpu_state();
    slots_map(number);
    assign_cores(scheduler);
    services->prepare(&scheduler->group);
    fibers_create(scheduler);
    /* The master serves only its leader's run queue 0, except under a listener. */
    int masters_queues = leader == scheduler || listener ? 1 : 0;
    for (int queue = masters_queues; queue < scheduler->queue_count && !scheduler->on_own_threads; queue++) {
        int error = run_queue_hand_over(scheduler, &scheduler->queues[queue]);
        if (error) {
            host_failure(error, "cannot create a worker thread (is ulimit -u too low?)");
        }
    }
    serial_lock_acquire();
    atomic_store_explicit(&leader->team_size, (int)(scheduler - leader) + 1, memory_order_release);
    group_table_add(&scheduler->group);
    RAISE(group_created, &scheduler->group);
    serial_lock_release();
    return scheduler;
}

static void release(void *scheduler)
{
    atomic_store_explicit(&((struct group_scheduler *)scheduler)->owned, false, memory_order_release);
}

static void return_loan(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&schedulers_mutex);
    first_is_lent = false;
    pthread_mutex_unlock(&schedulers_mutex);
}

static void forget_cores(void)
{
    forked = true;
    this_group = NULL;
}

static void start_engine(void)
{
    pthread_key_create(&owner_key, release);
    pthread_key_create(&loan_key, return_loan);
    pthread_atfork(NULL, NULL, forget_cores);
    crash_handlers_install();
    watchdog_start();
}

/* The checker would take two threads' kernels on one group to be ordered, so it gets a new group while there
 * is one, whether or not the other thread has ended yet. */
static int first_to_try(void)
{
    int number = 0;
    while (listener && listener->body == SWEMU_BODY_CHECKED && number < this_chip->groups &&
           group_numbered(number)) {
        number++;
    }
    return number % this_chip->groups;
}

static struct group_scheduler *find_free_group(void)
{
    for (int number = first_to_try(); number < this_chip->groups; number++) {
        struct group_scheduler *scheduler = &schedulers[number];
        if (!group_numbered(number)) {
            create(number, scheduler);
        }
        if (!atomic_load_explicit(&scheduler->owned, memory_order_acquire) &&
            !LOAD_RELAXED(scheduler->started)) {
            STORE_RELAXED(scheduler->owned, true);
            pthread_setspecific(owner_key, scheduler);
            return scheduler;
        }
    }
    /* A main thread that has called athread_init and then starts four masters shares its group with one. */
    if (!first_is_lent && !LOAD_RELAXED(schedulers[0].started)) {
        first_is_lent = true;
        pthread_setspecific(loan_key, &schedulers[0]);
        return &schedulers[0];
    }
    return NULL;
}

static void become_master(struct group_scheduler *leader)
{
    STORE_RELAXED(leader->master_thread, __builtin_thread_pointer());
    for (struct group_scheduler *member = leader; member < team_end(leader); member++) {
        sample_register(&member->master);
    }
}

static inline void stay_master(struct group_scheduler *leader)
{
    if (UNLIKELY(LOAD_RELAXED(leader->master_thread) != __builtin_thread_pointer())) {
        become_master(leader);
    }
}

static void prepare_master(site_t site)
{
    if (forked) {
        fault_raise(KIND_UNSUPPORTED, site, "call athread_init after fork only",
                    "athread_init in the child of a process that has slave cores");
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_engine);
    if (!this_group) {
        thread_prepare_for_crash();
    }
}

void group_acquire_team(int count, site_t site)
{
    prepare_master(site);
    pthread_mutex_lock(&schedulers_mutex);
    for (int number = 0; number < count; number++) {
        if (!group_numbered(number)) {
            create(number, &schedulers[0]);
            become_master(&schedulers[0]);
        }
    }
    pthread_mutex_unlock(&schedulers_mutex);
    this_group = &schedulers[0].group;
}

void group_acquire(site_t site)
{
    prepare_master(site);
    pthread_mutex_lock(&schedulers_mutex);
    struct group_scheduler *scheduler = find_free_group();
    pthread_mutex_unlock(&schedulers_mutex);
    if (!scheduler) {
        fault_raise(KIND_ATHREAD_MISUSE, site, "use at most four master threads at a time",
                    "athread_init finds all %d core groups taken by other threads", this_chip->groups);
    }
    become_master(scheduler);
    this_group = &scheduler->group;
}

void group_start(struct group *group, const struct launch *launch)
{
    struct group_scheduler *scheduler = scheduler_of(group);
    stay_master(scheduler->leader);
    uint64_t started = LOAD_RELAXED(scheduler->started);
    if (!started) {
        scheduler->launch = *launch;
    }
    for (uint64_t rest = started ? launch->cores : 0; rest;) {
        struct fiber *fiber = scheduler->fibers[cores_take(&rest)];
        fiber->own_launch = *launch;
        fiber->has_own_launch = true;
    }
    STORE_RELAXED(scheduler->whole, launch->whole);
    STORE_RELAXED(scheduler->launches, LOAD_RELAXED(scheduler->launches) + 1);
    STORE_RELAXED(activity_of(scheduler, PE_MASTER)->kind, NULL);

    bool is_generation = launch->cores == UINT64_MAX && group_uses_generations(group);
    for (int number = 0; number < scheduler->queue_count; number++) {
        struct run_queue *queue = &scheduler->queues[number];
        uint64_t share = launch->cores & queue->cores;
        if (is_generation || (share && !atomic_fetch_or(&queue->unfinished, share))) {
            STORE_RELAXED(scheduler->fills[number], LOAD_RELAXED(scheduler->fills[number]) + 1);
        }
    }
    atomic_store(&scheduler->started, started | launch->cores);
    if (is_generation) {
        cores_wake_all(group);
    } else {
        cores_wake(group, launch->cores);
    }
    watchdog_alert();
}

const struct launch *core_launch(void)
{
    struct fiber *fiber = fiber_of(this_core);
    return fiber->has_own_launch ? &fiber->own_launch : &scheduler_of(this_core->group)->launch;
}

static enum wait_reach join_reach(struct core *core, const struct wait *wait)
{
    (void)core;
    struct group *group = (struct group *)wait->word;
    return group_unfinished(group) & (uint64_t)wait->value ? REACH_CORES : REACH_ENDED;
}

static void join_describe(struct core *core, const struct wait *wait, char text[FINDING_TEXT_BYTES])
{
    (void)core;
    struct group *group = (struct group *)wait->word;
    char cores[RANGES_BYTES];
    cores_text(group_unfinished(group) & (uint64_t)wait->value, cores);
    if (has_team(scheduler_of(group))) {
        snprintf(text, FINDING_TEXT_BYTES, "for %s of core group %d to finish", cores, group->number);
    } else {
        snprintf(text, FINDING_TEXT_BYTES, "for %s to finish", cores);
    }
}

/* Under a listener, the master runs the cores of all its groups, and takes turns with other masters. So their
 * order is the same in every run. */
static bool needs_turns(struct group_scheduler *scheduler)
{
    if (masters_take_turns()) {
        return true;
    }
    if (!listener || scheduler->on_own_threads) {
        return false;
    }
    for (struct group_scheduler *member = scheduler->leader + 1; member < team_end(scheduler); member++) {
        if (LOAD_RELAXED(member->started)) {
            return true;
        }
    }
    return false;
}

void group_recall(struct group *leader)
{
    master_recall(scheduler_of(leader));
}

void group_wait(struct group *group, uint64_t cores, site_t site)
{
    static const struct wait_kind joining = {.reach = join_reach, .describe = join_describe};
    struct group_scheduler *scheduler = scheduler_of(group);
    struct wait wait = {&joining, site, group, (int64_t)cores};
    uint64_t others = LOAD_RELAXED(scheduler->started) & ~cores;
    struct activity *activity = activity_of(scheduler, PE_MASTER);
    stay_master(scheduler->leader);
    if (others || needs_turns(scheduler)) {
        /* The master cannot serve a run queue: it might pick a core that outlasts the ones that it waits for.
         */
        STORE_RELAXED(scheduler->leader->is_taking_turns, needs_turns(scheduler));
        for (uint64_t round = 0; group_unfinished(group) & cores; round++) {
            spin_turn(&(struct spin){.wait = wait, .flags = SWEMU_SPIN_WORD_ONLY}, round > 0);
            if ((round + 1) % ROUNDS_PER_TURN == 0 && masters_take_turns()) {
                master_pass_turn(MASTER_RUNS_CORES);
                stay_master(scheduler->leader);
            }
        }
        STORE_RELAXED(scheduler->leader->is_taking_turns, false);
    } else {
        STORE_RELAXED(activity->word, group);
        activity_begin(activity, &joining, site, wait.value);
        master_work(scheduler);
    }
    STORE_RELAXED(activity->kind, NULL);
    STORE_RELAXED(scheduler->started, others);
}
