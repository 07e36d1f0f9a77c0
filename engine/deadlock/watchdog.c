#include "engine/deadlock/watchdog.h"

#include "abi/options.h"
#include "engine/deadlock/absence.h"
#include "engine/deadlock/alert.h"
#include "engine/deadlock/deadlock.h"
#include "engine/deadlock/status.h"
#include "engine/events.h"
#include "engine/fault/fault.h"
#include "engine/group_table.h"
#include "engine/host/placement.h"
#include "engine/host/thread.h"
#include "engine/schedule/worker.h"

#include <pthread.h>
#include <unistd.h>

enum {
    TICK = 2 * MILLISECOND,
    CROWDED_TICK = 10 * MILLISECOND,
    SLOW_TICK = 50 * MILLISECOND, /* the interval of everything but handing run queues over */
    STALL = 20 * MILLISECOND,
    /* Under a listener, stepping in changes the order of events, so it is the last resort. */
    OBSERVED_ABSENCE = 200 * MILLISECOND,
};

/* When the watchdog last saw a run queue's owner switch cores. */
struct last_progress {
    struct worker *owner;
    unsigned switches;
    int64_t time;
};

static struct last_progress progress_of_queues[CHIP_MOST_GROUPS][CHIP_CORES];
static atomic_bool running;
static atomic_bool status_wanted;
static long timeout_seconds;
static int64_t deadline;

void watchdog_ask_status(void)
{
    static const char nothing[] = "swemu: the program has not called athread_init yet\n";
    if (!LOAD_RELAXED(running)) {
        (void)!write(STDERR_FILENO, nothing, sizeof nothing - 1);
        return;
    }
    atomic_store_explicit(&status_wanted, true, memory_order_seq_cst);
    watchdog_alert();
}

static void watch_queue(struct group_scheduler *scheduler, struct run_queue *queue, int64_t now)
{
    struct last_progress *last = &progress_of_queues[scheduler->group.number][queue->number];
    /* A spawn is counted before its cores are ready, so this is read before the counts. Otherwise a new
     * kernel could seem to have waited since the last progress. */
    bool has_ready = run_queue_has_ready(scheduler, queue);
    struct worker *owner = atomic_load_explicit(&queue->owner, memory_order_acquire);
    if (!owner && LOAD_RELAXED(scheduler->leader->is_taking_turns)) {
        owner = &scheduler->master;
    }
    struct fiber *current = owner ? LOAD_RELAXED(owner->current) : NULL;
    unsigned switches = owner ? LOAD_RELAXED(owner->switches)
                              : LOAD_RELAXED(scheduler->master.switches) + LOAD_RELAXED(scheduler->launches);
    if (owner != last->owner || switches != last->switches || (owner && !current)) {
        *last = (struct last_progress){owner, switches, now};
        return;
    }
    if (listener && current) {
        return;
    }
    int64_t patience = listener ? OBSERVED_ABSENCE : owner ? STALL : 0;
    if (now - last->time > patience && has_ready && !scheduler->on_own_threads &&
        (!listener || !listener->master_absent ||
         listener->master_absent(&scheduler->leader->group,
                                 absence_judge(scheduler->leader, last->time, now)))) {
        /* Without another thread the cores only wait longer, and the next tick tries again. */
        (void)run_queue_hand_over(scheduler, queue);
    }
}

/* Returns whether some core has work queued that is still to be done. */
static bool serve_cores(struct group_scheduler *scheduler, int64_t now)
{
    bool queued = false;
    EACH_CORE (number, group_unfinished(&scheduler->group)) {
        queued |= services->serve(scheduler->group.cores[number], now);
    }
    return queued;
}

static void watch_team(struct group_scheduler *leader, int64_t now, bool thoroughly)
{
    unsigned queued = 0;
    for (struct group_scheduler *member = leader; member < team_end(leader); member++) {
        for (int queue = 0; queue < member->queue_count; queue++) {
            watch_queue(member, &member->queues[queue], now);
        }
        if (thoroughly && !fault_is_pending() && serve_cores(member, now)) {
            queued |= 1U << member->group.number;
        }
    }
    if (thoroughly && !fault_is_pending()) {
        deadlock_check(leader, queued);
        stall_check(leader, now);
    }
}

static bool is_needed(void)
{
    EACH_GROUP (group) {
        if (group_is_busy(scheduler_of(group))) {
            return true;
        }
    }
    return fault_is_pending() || atomic_load_explicit(&status_wanted, memory_order_seq_cst);
}

/* Ticks go on for as long as spawns keep coming, so that a spawn does not have to wake this thread. */
static void wait_for_tick(int64_t now)
{
    static unsigned last_launches;
    unsigned launches = 0;
    bool unjoined = false;
    EACH_GROUP (group) {
        launches += LOAD_RELAXED(scheduler_of(group)->launches);
        unjoined |= group_started(group) != 0;
    }
    if (launches == last_launches) {
        atomic_store_explicit(&watchdog_is_asleep, 1, memory_order_seq_cst);
        if (!is_needed()) {
            word_sleep(&watchdog_is_asleep, 1, unjoined ? SLOW_TICK : deadline ? deadline - now : FOR_EVER);
            STORE_RELAXED(watchdog_is_asleep, 0);
            return;
        }
        STORE_RELAXED(watchdog_is_asleep, 0);
    }
    last_launches = launches;
    sleep_ns(placement_is_crowded() ? CROWDED_TICK : TICK);
}

static _Noreturn void time_out(void)
{
    struct finding *finding =
        fault_begin(KIND_TIMEOUT, NULL, "the program is still running after %ld second%s", timeout_seconds,
                    timeout_seconds == 1 ? "" : "s");
    EACH_GROUP (group) {
        status_describe(scheduler_of(group), NULL, finding);
    }
    fault_end(finding);
}

static void *watchdog(void *unused)
{
    (void)unused;
    thread_prepare_for_crash();
    for (int64_t last_thorough = 0;;) {
        int64_t now = now_nanoseconds();
        bool thoroughly = now - last_thorough >= SLOW_TICK;
        last_thorough = thoroughly ? now : last_thorough;
        fault_poll(now);
        if (deadline && now >= deadline && !fault_is_pending()) {
            time_out();
        }
        if (atomic_exchange_explicit(&status_wanted, false, memory_order_relaxed)) {
            status_print();
        }
        EACH_GROUP (group) {
            if (scheduler_of(group)->leader == scheduler_of(group)) {
                watch_team(scheduler_of(group), now, thoroughly);
            }
        }
        wait_for_tick(now);
    }
    return NULL;
}

static void start(void)
{
    timeout_seconds = option_number(OPTION_TIMEOUT, 0, 1000000000, 0);
    deadline = timeout_seconds ? now_nanoseconds() + timeout_seconds * SECOND : 0;
    int error = thread_start("swemu-watchdog", watchdog, NULL, NULL);
    if (error) {
        host_failure(error, "cannot create the watchdog thread (is ulimit -u or ulimit -v too low?)");
    }
    STORE_RELAXED(running, true);
}

void watchdog_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}
