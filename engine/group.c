#include "engine/group.h"

#include "abi/hooks.h"
#include "engine/deadlock/alert.h"
#include "engine/deadlock/sample.h"
#include "engine/deadlock/watchdog.h"
#include "engine/events.h"
#include "engine/fault/crash.h"
#include "engine/fault/fault.h"
#include "engine/host/image.h"
#include "engine/host/placement.h"
#include "engine/host/thread.h"
#include "engine/schedule/fiber.h"
#include "engine/schedule/worker.h"
#include "engine/slot.h"
#include "engine/wait.h"

#include <pthread.h>

const struct core_services *services;
_Thread_local struct group *this_group;

static struct crew crews[CHIP_MOST_GROUPS];
static struct runner own_runners[CHIP_MOST_GROUPS][CHIP_CORES];
static pthread_mutex_t crews_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_key_t owner_key;
static pthread_key_t loan_key;
static bool first_is_lent;
static bool forked;

static void deal_cores(struct crew *crew)
{
    for (int number = 0; number < CHIP_CORES; number++) {
        struct fiber *fiber = &crew->fibers[number];
        int lane = number * crew->lane_count / CHIP_CORES;
        crew->lane_of[number] = (uint8_t)lane;
        crew->group.cores[number] = &fiber->core;
        fiber->core.group = &crew->group;
        fiber->core.number = number;
        fiber->core.slot = slot_address(crew->group.number, number);
        fiber->lane = &crew->lanes[lane];
        fiber->lane->number = lane;
        fiber->lane->cores |= core_bit(number);
        if (crew->on_own_threads) {
            fiber->runner = &own_runners[crew->group.number][number];
            fiber->runner->crew = crew;
            STORE_RELAXED(fiber->runner->lane, fiber->lane);
            STORE_RELAXED(fiber->lane->keeper, fiber->runner);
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

static struct crew *create(int number)
{
    struct crew *crew = &crews[number];
    crew->group.number = number;
    crew->master.crew = crew;
    crew->lane_count = placement_add_group(number);
    crew->on_own_threads = crew->lane_count == CHIP_CORES;
    crew->direct = !crew->on_own_threads && !listener;
    crew->switches_fpu = program_uses_fpu_state();
    slots_map(number);
    deal_cores(crew);
    services->prepare(&crew->group);
    fibers_create(crew);
    for (int lane = 1; lane < crew->lane_count && !crew->on_own_threads; lane++) {
        int error = lane_hand_over(crew, &crew->lanes[lane]);
        if (error) {
            host_failure(error, "cannot create a worker thread (is ulimit -u too low?)");
        }
    }
    serial_lock_acquire();
    group_table_add(&crew->group);
    RAISE(group_created, &crew->group);
    serial_lock_release();
    return crew;
}

static void release(void *crew)
{
    atomic_store_explicit(&((struct crew *)crew)->owned, false, memory_order_release);
}

static void return_loan(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&crews_mutex);
    first_is_lent = false;
    pthread_mutex_unlock(&crews_mutex);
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

static struct crew *find_crew(void)
{
    for (int number = 0; number < this_chip->groups; number++) {
        struct crew *crew = group_numbered(number) ? &crews[number] : create(number);
        if (!atomic_load_explicit(&crew->owned, memory_order_acquire) && !LOAD_RELAXED(crew->started)) {
            STORE_RELAXED(crew->owned, true);
            pthread_setspecific(owner_key, crew);
            return crew;
        }
    }
    /* A main thread that has called athread_init and then starts four masters shares its group with one. */
    if (!first_is_lent && !LOAD_RELAXED(crews[0].started)) {
        first_is_lent = true;
        pthread_setspecific(loan_key, &crews[0]);
        return &crews[0];
    }
    return NULL;
}

void group_acquire(site_t site)
{
    if (forked) {
        fault_raise(KIND_UNSUPPORTED, site, "call athread_init after fork only",
                    "athread_init in the child of a process that has slave cores");
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_engine);
    thread_prepare_for_crash();
    pthread_mutex_lock(&crews_mutex);
    struct crew *crew = find_crew();
    pthread_mutex_unlock(&crews_mutex);
    if (!crew) {
        fault_raise(KIND_ATHREAD_MISUSE, site, "use at most four master threads at a time",
                    "athread_init finds all %d core groups taken by other threads", this_chip->groups);
    }
    sample_enrol(&crew->master);
    this_group = &crew->group;
}

void group_start(struct group *group, const struct launch *launch)
{
    struct crew *crew = crew_of(group);
    uint64_t started = LOAD_RELAXED(crew->started);
    if (!started) {
        crew->launch = *launch;
    }
    for (uint64_t rest = started ? launch->cores : 0; rest;) {
        struct fiber *fiber = &crew->fibers[cores_take(&rest)];
        fiber->own_launch = *launch;
        fiber->has_own_launch = true;
    }
    STORE_RELAXED(crew->whole, launch->whole);
    STORE_RELAXED(crew->launches, LOAD_RELAXED(crew->launches) + 1);
    STORE_RELAXED(crew->master_activity.kind, NULL);

    int lanes = 0;
    for (int number = crew->lane_count - 1; number >= 0; number--) {
        uint64_t share = launch->cores & crew->lanes[number].cores;
        lanes +=
            share && !atomic_fetch_or_explicit(&crew->lanes[number].unfinished, share, memory_order_relaxed);
    }
    atomic_fetch_add_explicit(&crew->busy_lanes, lanes, memory_order_seq_cst);
    atomic_store_explicit(&crew->started, started | launch->cores, memory_order_seq_cst);
    cores_wake(group, launch->cores);
    watchdog_alert();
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
    char cores[RANGES_BYTES];
    snprintf(text, FINDING_TEXT_BYTES, "for %s to finish",
             cores_text(group_unfinished((struct group *)wait->word) & (uint64_t)wait->value, cores));
}

void group_wait(struct group *group, uint64_t cores, site_t site)
{
    static const struct wait_kind joining = {.reach = join_reach, .describe = join_describe};
    struct crew *crew = crew_of(group);
    struct wait wait = {&joining, site, group, (int64_t)cores};
    uint64_t others = LOAD_RELAXED(crew->started) & ~cores;
    if (others) {
        /* The master cannot help here: it might pick a core that outlasts the ones that it waits for. */
        for (bool again = false; group_unfinished(group) & cores; again = true) {
            spin_turn(&(struct spin){.wait = wait, .flags = SWEMU_SPIN_WORD_ONLY}, again);
        }
    } else {
        STORE_RELAXED(crew->master_activity.word, group);
        activity_begin(&crew->master_activity, &joining, site, wait.value);
        master_work(crew);
    }
    STORE_RELAXED(crew->master_activity.kind, NULL);
    STORE_RELAXED(crew->started, others);
}
