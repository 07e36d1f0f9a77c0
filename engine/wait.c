#include "engine/wait.h"

#include "engine/deadlock/sample.h"
#include "engine/events.h"
#include "engine/host/placement.h"
#include "engine/master_order.h"
#include "engine/process.h"
#include "engine/schedule/scheduler.h"
#include "engine/schedule/serial_lock.h"
#include "engine/schedule/worker.h"

#include <time.h>

/* Rounds of fruitless spinning, after which a thread sleeps between rounds. */
enum {
    PATIENT_ROUNDS = 2000,
    CROWDED_ROUNDS = 16,
    LONGEST_SLEEP_NANOSECONDS = MILLISECOND,
};

enum {
    HEAD_START_NANOSECONDS = 20 * MILLISECOND
};

static inline void suspend(struct fiber *fiber)
{
    fiber_suspend(fiber);
    if (UNLIKELY(LOAD_RELAXED(fiber->cancelled))) {
        core_abandon();
    }
}

void core_block(const struct wait_kind *kind, site_t site, int64_t value)
{
    struct fiber *fiber = fiber_of(this_core);
    activity_begin(&fiber->activity, kind, site, value);
    fiber->worker->idle_turns = 0;
    suspend(fiber);
    STORE_RELAXED(fiber->activity.kind, NULL);
}

/* A suspended core's stack cannot be sampled by a signal, so the core samples itself before it yields. */
static inline void offer_sample(struct fiber *fiber)
{
    if (UNLIKELY(LOAD_RELAXED(fiber->activity.sample_stage) == SAMPLE_WANTED)) {
        sample_self();
    }
}

void core_yield(void)
{
    struct fiber *fiber = fiber_of(this_core);
    offer_sample(fiber);
    cores_wake(fiber->core.group, core_bit(fiber->core.number));
    fiber_suspend(fiber);
}

/* Gives the CPU to whoever is waited for, and sleeps longer the longer that takes. */
static void back_off(unsigned rounds)
{
    unsigned patience = placement_is_crowded() ? CROWDED_ROUNDS : PATIENT_ROUNDS;
    if (rounds < patience) {
        sched_yield();
        return;
    }
    int64_t nanoseconds = (int64_t)(rounds - patience + 1) * MICROSECOND;
    sleep_ns(nanoseconds < LONGEST_SLEEP_NANOSECONDS ? nanoseconds : LONGEST_SLEEP_NANOSECONDS);
}

/* A spin inside the caller's loop may have left its own record. */
static bool is_recorded(struct activity *activity, const struct spin *spin)
{
    return LOAD_RELAXED(activity->kind) && LOAD_RELAXED(activity->word) == spin->wait.word &&
           LOAD_RELAXED(activity->counter) == spin->counter &&
           (LOAD_RELAXED(activity->spin_flags) | SWEMU_SPIN_AGAIN) == (spin->flags | SWEMU_SPIN_AGAIN);
}

static unsigned count_turn(struct activity *activity, const struct spin *spin, bool again)
{
    const struct wait *wait = &spin->wait;
    if (!again || !is_recorded(activity, spin)) {
        STORE_RELAXED(activity->spin_flags, spin->flags);
        STORE_RELAXED(activity->counter, spin->counter);
        STORE_RELAXED(activity->counter_bytes, spin->counter_bytes);
        STORE_RELAXED(activity->word, wait->word);
        activity_begin(activity, wait->kind, wait->site, wait->value);
    }
    unsigned turns = LOAD_RELAXED(activity->turns) + 1;
    STORE_RELAXED(activity->turns, turns);
    return turns;
}

static void core_spin(struct fiber *fiber, const struct spin *spin, bool again)
{
    struct worker *worker = fiber->worker;
    count_turn(&fiber->activity, spin, again);
    worker->idle_turns = again ? worker->idle_turns + 1 : 0;
    unsigned round = worker->scheduler->on_own_threads ? 1 : CHIP_CORES;
    if (again && worker->idle_turns % round == 0) {
        /* Somebody may be waiting for the count to grow. */
        back_off(serial_lock_is_wanted() || spin->counter ? 0 : worker->idle_turns / round);
    }
    cores_wake(fiber->core.group, core_bit(fiber->core.number));
    suspend(fiber);
}

/* NULL unless the calling thread is a master now. */
static struct group_scheduler *masters_scheduler(void)
{
    struct group_scheduler *scheduler = scheduler_of(this_group);
    return scheduler && LOAD_RELAXED(scheduler->master_thread) == __builtin_thread_pointer() ? scheduler
                                                                                             : NULL;
}

static bool has_work(struct group_scheduler *leader)
{
    for (struct group_scheduler *member = leader; leader && member < team_end(leader); member++) {
        if (group_is_busy(member)) {
            return true;
        }
    }
    return false;
}

static void yield_to_cores(struct group_scheduler *leader)
{
    RAISE(master_step, STEP_POLL);
    master_yield(leader);
    RAISE(master_step, STEP_END_POLL);
}

static void wait_for_other_masters(void)
{
    if (listener) {
        master_wait_point(has_work(masters_scheduler()) ? MASTER_RUNS_CORES : MASTER_IDLES);
    }
}

void spin_turn(const struct spin *spin, bool again)
{
    if (this_core) {
        core_spin(fiber_of(this_core), spin, again);
        return;
    }
    static _Thread_local struct activity without_group;
    wait_for_other_masters();
    struct group_scheduler *scheduler = masters_scheduler();
    unsigned turns = count_turn(scheduler ? &scheduler->master_activity : &without_group, spin, again);
    if (has_work(scheduler)) {
        yield_to_cores(scheduler);
    }
    back_off((listener && has_work(scheduler)) || spin->counter ? 0 : turns);
}

void spin_end(void)
{
    if (this_core) {
        STORE_RELAXED(fiber_of(this_core)->activity.kind, NULL);
    } else if (masters_scheduler()) {
        STORE_RELAXED(masters_scheduler()->master_activity.kind, NULL);
    }
}

int64_t idle_turn(int64_t since, site_t site)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    int64_t now = (int64_t)time.tv_sec * SECOND + time.tv_nsec;
    if (since && now - since >= process_patience() && this_group) {
        struct activity *activity =
            activity_of(scheduler_of(this_group), this_core ? this_core->number : PE_MASTER);
        STORE_RELAXED(activity->overdue_site, site);
        STORE_RELAXED(activity->overdue_turns, LOAD_RELAXED(activity->overdue_turns) + 1);
    }
    return since ? since : now;
}

void poll_turn(void)
{
    if (!this_core) {
        wait_for_other_masters();
        if (has_work(masters_scheduler())) {
            yield_to_cores(scheduler_of(this_group));
            sched_yield();
        }
        return;
    }
    struct fiber *fiber = fiber_of(this_core);
    struct worker *worker = fiber->worker;
    worker->idle_turns = 0;
    activity_begin(&fiber->activity, NULL, NULL, 0);
    offer_sample(fiber);
    if (worker->scheduler->on_own_threads || ++worker->polls % CHIP_CORES == 0) {
        sched_yield();
    }
    cores_wake(fiber->core.group, core_bit(fiber->core.number));
    suspend(fiber);
}

enum pace {
    OWED_A_TURN,
    COMPUTING,
    WAITING, /* or finished, or past a spin */
};

static enum pace pace_of(struct fiber *fiber)
{
    struct wait wait = activity_wait(&fiber->activity);
    if (wait.kind) {
        bool is_woken =
            LOAD_RELAXED(fiber->activity.turns) == 0 && reach_of(&fiber->core, &wait) == REACH_ENDED;
        return is_woken ? OWED_A_TURN : WAITING;
    }
    if (LOAD_RELAXED(fiber->is_in_kernel)) {
        return COMPUTING;
    }
    return run_queue_unfinished(scheduler_of(fiber->core.group), fiber->queue) & core_bit(fiber->core.number)
               ? OWED_A_TURN
               : WAITING;
}

void core_catch_up(struct core *core)
{
    struct fiber *fiber = fiber_of(core);
    unsigned waits = LOAD_RELAXED(fiber->activity.waits);
    unsigned stretch = waits + LOAD_RELAXED(scheduler_of(core->group)->launches);
    if (this_core || listener || stretch == LOAD_RELAXED(fiber->granted_stretch)) {
        return;
    }
    int64_t limit = 0;
    for (enum pace pace;
         (pace = pace_of(fiber)) != WAITING && LOAD_RELAXED(fiber->activity.waits) == waits;) {
        if (pace == OWED_A_TURN || !limit) {
            limit = now_nanoseconds() + HEAD_START_NANOSECONDS;
        } else if (now_nanoseconds() > limit) {
            STORE_RELAXED(fiber->granted_stretch, stretch);
            return;
        }
        poll_turn();
    }
}

void cores_catch_up(void)
{
    /* The profile keeps the cores in step by their clocks, and would go on choosing this one. */
    if (listener && listener->body == SWEMU_BODY_TIMED) {
        return;
    }
    struct group_scheduler *scheduler = scheduler_of(this_core->group);
    for (int number = 0; number < CHIP_CORES; number++) {
        while (pace_of(scheduler->fibers[number]) == OWED_A_TURN) {
            poll_turn();
        }
    }
    poll_turn();
}
