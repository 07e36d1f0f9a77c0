#include "engine/schedule/worker.h"

#include "engine/deadlock/sample.h"
#include "engine/events.h"
#include "engine/host/fpu.h"
#include "engine/host/placement.h"
#include "engine/host/thread.h"
#include "engine/schedule/scheduler.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Cores that meet often keep a lane idle for less than this, and moving them would only cost cache
     * misses. */
    STEAL_AFTER_NANOSECONDS = 4 * MICROSECOND,
    SLEEP_AFTER_NANOSECONDS = 200 * MICROSECOND,
    LOOKS_PER_CLOCK_READ = 16,
};

static bool is_keeper(struct runner *runner)
{
    struct lane *lane = atomic_load_explicit(&runner->lane, memory_order_seq_cst);
    return lane && atomic_load_explicit(&lane->keeper, memory_order_seq_cst) == runner;
}

static bool all_finished(struct runner *runner)
{
    return atomic_load_explicit(&runner->crew->busy_lanes, memory_order_seq_cst) == 0;
}

/* Whether an idle keeper has something to do: run a core, retire, or return from the join. */
static bool is_called(struct runner *runner)
{
    return atomic_load_explicit(&LOAD_RELAXED(runner->lane)->ready, memory_order_seq_cst) ||
           !is_keeper(runner) || (runner == &runner->crew->master && all_finished(runner));
}

static bool steal(struct runner *runner)
{
    struct crew *crew = runner->crew;
    int own = LOAD_RELAXED(runner->lane)->number;
    for (int step = 1; step < crew->lane_count; step++) {
        if (runner_run(runner, &crew->lanes[(own + step) % crew->lane_count])) {
            return true;
        }
    }
    return false;
}

static void idle(struct runner *runner)
{
    int64_t since = now_nanoseconds();
    for (int64_t waited = 0; waited < SLEEP_AFTER_NANOSECONDS; waited = now_nanoseconds() - since) {
        bool crowded = placement_is_crowded();
        if (crowded || waited > STEAL_AFTER_NANOSECONDS) {
            bool stole = false;
            while (!is_called(runner) && steal(runner)) {
                stole = true;
            }
            if (stole) {
                return;
            }
            if (crowded) {
                break;
            }
            if (runner == &runner->crew->master) {
                placement_steer_master(runner->crew->group.number, runner->crew->lane_count);
            }
            /* The thread that this one waits for may be queued on the same CPU. */
            sched_yield();
        }
        for (int look = 0; look < LOOKS_PER_CLOCK_READ; look++) {
            if (is_called(runner)) {
                return;
            }
            host_pause();
        }
    }
    runner_sleep(runner, is_called);
}

static void keep_lane(struct runner *runner)
{
    bool is_master = runner == &runner->crew->master;
    while (is_keeper(runner) && !(is_master && all_finished(runner))) {
        if (!runner_run(runner, LOAD_RELAXED(runner->lane))) {
            idle(runner);
        }
    }
}

static bool is_assigned(struct runner *runner)
{
    return !atomic_load_explicit(&runner->spare, memory_order_seq_cst);
}

static void *work(void *argument)
{
    struct runner *runner = argument;
    struct crew *crew = runner->crew;
    runner->context.thread_pointer = __builtin_thread_pointer();
    thread_prepare_for_crash();
    sample_enrol(runner);
    fpu_restore(FPU_DEFAULT);
    for (;;) {
        /* lane_hand_over holds the lock until the assignment is whole. */
        lock_acquire(&crew->workers_lock);
        lock_release(&crew->workers_lock);
        placement_bind(crew->group.number, LOAD_RELAXED(runner->lane)->number, crew->lane_count);
        keep_lane(runner);
        atomic_store_explicit(&runner->spare, true, memory_order_seq_cst);
        while (!is_assigned(runner)) {
            runner_sleep(runner, is_assigned);
        }
    }
    return NULL;
}

static int hire(struct crew *crew, struct runner **hired)
{
    for (struct runner *runner = crew->workers; runner; runner = runner->next_worker) {
        if (!is_assigned(runner)) {
            *hired = runner;
            return 0;
        }
    }
    struct runner *runner = aligned_alloc(_Alignof(struct runner), sizeof *runner);
    if (!runner) {
        return ENOMEM;
    }
    memset(runner, 0, sizeof *runner);
    runner->crew = crew;
    int error = thread_start("swemu-worker", work, runner, NULL);
    if (error) {
        free(runner);
        return error;
    }
    runner->next_worker = crew->workers;
    crew->workers = runner;
    *hired = runner;
    return 0;
}

static void appoint(struct lane *lane, struct runner *runner)
{
    atomic_store_explicit(&runner->lane, lane, memory_order_seq_cst);
    struct runner *former = atomic_exchange_explicit(&lane->keeper, runner, memory_order_seq_cst);
    if (former) {
        runner_ring(former);
    }
}

int lane_hand_over(struct crew *crew, struct lane *lane)
{
    lock_acquire(&crew->workers_lock);
    struct runner *runner = NULL;
    int error = hire(crew, &runner);
    if (!error) {
        appoint(lane, runner);
        atomic_store_explicit(&runner->spare, false, memory_order_seq_cst);
        runner_ring(runner);
    }
    lock_release(&crew->workers_lock);
    return error;
}

/* Returns the master's floating-point state, which the cores must neither see nor change. A library may have
 * set it. */
static struct fpu_state master_arrive(struct crew *crew)
{
    crew->master.context.thread_pointer = __builtin_thread_pointer();
    STORE_RELAXED(crew->master.lane, &crew->lanes[0]);
    struct fpu_state own = fpu_save();
    fpu_restore(FPU_DEFAULT);
    return own;
}

void master_work(struct crew *crew)
{
    struct runner *master = &crew->master;
    if (!crew->on_own_threads) {
        placement_steer_master(crew->group.number, crew->lane_count);
        struct fpu_state own = master_arrive(crew);
        appoint(&crew->lanes[0], master);
        keep_lane(master);
        fpu_restore(own);
        struct runner *self = master;
        atomic_compare_exchange_strong_explicit(&crew->lanes[0].keeper, &self, NULL, memory_order_seq_cst,
                                                memory_order_relaxed);
    }
    while (!all_finished(master)) {
        runner_sleep(master, all_finished);
    }
}

void master_stand_aside(struct crew *crew)
{
    struct lane *lane = &crew->lanes[0];
    if (crew->on_own_threads) {
        return;
    }
    if (listener) {
        /* One turn for each core, here and now, keeps the order of events the same in every run. */
        struct fpu_state own = master_arrive(crew);
        for (int turns = __builtin_popcountll(LOAD_RELAXED(lane->ready)); turns > 0; turns--) {
            runner_run(&crew->master, lane);
        }
        fpu_restore(own);
    } else if (!LOAD_RELAXED(lane->keeper)) {
        /* Running a core here could hang, if it waited for the master in code without wait points. A failure
         * is the watchdog's to report. */
        (void)lane_hand_over(crew, lane);
    }
}
