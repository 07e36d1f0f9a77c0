#include "engine/master_order.h"

#include "engine/events.h"
#include "engine/host/lock.h"
#include "engine/host/tasks.h"
#include "engine/process.h"
#include "engine/schedule/serial_lock.h"

#include <errno.h>
#include <pthread.h>
#include <sys/param.h>

enum {
    FIRST_PAUSE = 50 * MICROSECOND,
    LONGEST_PAUSE = 2 * MILLISECOND,
    LISTINGS = 8,         /* before a thread that does not find itself gives up */
    MASTER_PATIENCES = 6, /* in units of process_patience */
    /* While there is only one master, the order is kept in case another comes. That may cost this many tenths
     * of process_patience in all. */
    LONE_TENTHS = 3,
};

struct thread {
    unsigned long id;
    bool is_ours;
    bool is_master;
    bool is_in_step;
    bool is_stopped;
    uint64_t stopped_at; /* the count of turns */
    uint64_t due;        /* the count of working turns before which it lets working threads go first */
    bool is_idle;
    struct task_status status; /* at the last look */
};

/* A spin lock, because a thread that slept on it would seem to wait for one of the program's locks. */
static atomic_bool lock;
static struct thread threads[MOST_TASKS]; /* from the oldest */
static int thread_count;
static uint64_t turns;
static uint64_t working_turns;
static atomic_uint changes;   /* stopped threads sleep on it */
static int64_t waiting_since; /* for the threads to rest; 0 if nobody has looked in this turn */
static int64_t last_look;     /* likewise */
static int64_t spent_alone;   /* see LONE_TENTHS */

static atomic_bool is_on;
static atomic_bool has_given_up;
static atomic_int master_count;
/* The number of threads when the program last had only one that could be a master. */
static atomic_int count_when_alone;

static _Thread_local struct {
    bool is_master;
    bool is_in_step;
    bool is_listed_in_step;
    bool is_stopping;    /* a signal handler may have wait points too */
    uint64_t idle_stops; /* in a row */
    uint64_t passed;     /* wait points, since the last stop */
    uint64_t idle_since; /* the count of working turns */
} self;

int64_t master_patience(void)
{
    return MASTER_PATIENCES * process_patience();
}

static struct thread *find(unsigned long id)
{
    for (int i = 0; i < thread_count; i++) {
        if (threads[i].id == id) {
            return &threads[i];
        }
    }
    return NULL;
}

static bool is_stopped(unsigned long id)
{
    const struct thread *thread = find(id);
    return thread && thread->is_stopped && !LOAD_RELAXED(has_given_up);
}

/* A listing can skip a thread while another exits, so the entries that their own threads use are always kept.
 */
static bool list_threads(void)
{
    static unsigned long ids[MOST_TASKS];
    int count = tasks_list(ids);
    int kept = 0;
    for (int i = 0; i < thread_count; i++) {
        bool lives = threads[i].is_stopped || threads[i].is_in_step;
        for (int k = 0; k < count && !lives; k++) {
            lives = ids[k] == threads[i].id;
        }
        threads[kept] = threads[i];
        kept += lives;
    }
    thread_count = kept;
    for (int k = 0; k < count && thread_count < MOST_TASKS; k++) {
        if (!find(ids[k])) {
            threads[thread_count++] = (struct thread){.id = ids[k], .is_ours = task_is_ours(ids[k])};
        }
    }
    return count >= 0;
}

static void give_up(void)
{
    STORE_RELAXED(has_given_up, true);
    STORE_RELAXED(is_on, false);
}

enum look {
    ALL_REST,
    SOME_CHANGED, /* they rest now, but may not all have done so at one moment */
    ONE_IS_BUSY,
    ONE_IS_IN_STEP, /* it will end the step or pass its turn on, however long its kernel takes */
};

/* A thread that wakes another makes it busy before it can come to rest itself. So if two looks in a row find
 * that nobody has run, nobody will, until a stopped thread goes on. */
static enum look look(void)
{
    enum look result = ALL_REST;
    bool is_stale = tasks_count() != thread_count;
    for (struct thread *thread = threads; thread < threads + thread_count; thread++) {
        if (thread->is_ours || thread->is_stopped) {
            continue;
        }
        if (thread->is_in_step) {
            return ONE_IS_IN_STEP;
        }
        struct task_status status = task_status(thread->id);
        if (status.state == TASK_BUSY || status.state == TASK_NAPS ||
            (status.state == TASK_SERVES && thread->is_master)) {
            return ONE_IS_BUSY;
        }
        result = status.cpu_nanoseconds == thread->status.cpu_nanoseconds ? result : SOME_CHANGED;
        is_stale |= status.state == TASK_GONE && thread->status.state != TASK_GONE;
        thread->status = status;
    }
    if (is_stale && !list_threads()) {
        give_up();
    }
    return is_stale ? SOME_CHANGED : result;
}

/* An idle thread may sleep in its loop while all others wait. So the longer it has been idle, the more turns
 * it leaves to those that work. */
static bool goes_before(const struct thread *one, const struct thread *other)
{
    bool is_early = one->due > working_turns;
    return is_early == (other->due > working_turns) ? one->stopped_at < other->stopped_at : !is_early;
}

/* The caller is one of the stopped threads. */
static void give_turn(void)
{
    struct thread *next = threads;
    int rivals = 0;
    bool some_work = false;
    for (struct thread *thread = threads; thread < threads + thread_count; thread++) {
        some_work |= thread->is_stopped && !thread->is_idle;
    }
    for (struct thread *thread = threads; thread < threads + thread_count; thread++) {
        thread->due = some_work ? thread->due : 0;
        if (thread->is_stopped && (!next->is_stopped || goes_before(thread, next))) {
            next = thread;
        }
        rivals += !thread->is_ours && (thread->is_stopped || thread->status.state != TASK_SERVES);
    }
    if (rivals == 1) {
        STORE_RELAXED(count_when_alone, thread_count);
        STORE_RELAXED(is_on, false);
        next->is_in_step = false; /* it will not pass its turn on */
    }
    next->is_stopped = false;
    next->status = (struct task_status){0};
    turns++;
    working_turns += !next->is_idle;
    waiting_since = 0;
}

/* Returns whether a turn has been given, or the order given up. */
static bool try_to_give_turn(void)
{
    int64_t began = now_nanoseconds();
    if (!waiting_since) {
        waiting_since = last_look = began;
    }
    enum look result = look();
    result = result == SOME_CHANGED ? look() : result;
    result = result == SOME_CHANGED ? look() : result;

    int64_t now = now_nanoseconds();
    spent_alone += LOAD_RELAXED(master_count) < 2 ? now - last_look : 0;
    last_look = now;
    if (result == ALL_REST) {
        give_turn();
    } else if (result == ONE_IS_IN_STEP) {
        waiting_since = now;
    }
    if (spent_alone > process_patience() / 10 * LONE_TENTHS ||
        (waiting_since && now - waiting_since > master_patience())) {
        give_up();
    }
    return result == ALL_REST || LOAD_RELAXED(has_given_up);
}

static void wait_for_turn(unsigned long id)
{
    int64_t pause = FIRST_PAUSE;
    while (is_stopped(id)) {
        unsigned seen = LOAD_RELAXED(changes);
        if (try_to_give_turn()) {
            STORE_RELAXED(changes, seen + 1);
            word_wake(&changes);
            continue;
        }
        lock_release(&lock);
        word_sleep(&changes, seen, pause);
        lock_acquire(&lock);
        pause = LOAD_RELAXED(changes) != seen ? FIRST_PAUSE : MIN(2 * pause, LONGEST_PAUSE);
    }
}

/* The child has one thread, and cannot be a master. */
static void leave_order_in_child(void)
{
    give_up();
    STORE_RELAXED(master_count, 0);
}

static void stop(enum master_wait wait)
{
    int users_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    self.is_stopping = true;
    lock_acquire(&lock);
    if (!thread_count) {
        pthread_atfork(NULL, NULL, leave_order_in_child);
    }
    unsigned long id = task_self();
    for (int attempt = 0; attempt < LISTINGS && !find(id); attempt++) {
        list_threads();
    }
    if (find(id)) {
        *find(id) = (struct thread){.id = id,
                                    .is_master = self.is_master,
                                    .is_in_step = self.is_in_step,
                                    .is_stopped = true,
                                    .stopped_at = turns,
                                    .is_idle = wait == MASTER_IDLES};
        if (wait == MASTER_IDLES) {
            self.idle_since = self.idle_stops == 1 ? working_turns : self.idle_since;
            find(id)->due = 2 * working_turns - self.idle_since;
        }
        self.is_listed_in_step = self.is_in_step;
        STORE_RELAXED(is_on, true);
        wait_for_turn(id);
    } else {
        give_up();
    }
    lock_release(&lock);
    self.is_stopping = false;
    pthread_setcancelstate(cancel_state, NULL);
    errno = users_errno;
}

/* A loop with wait points may well be working. So an idle thread passes one more of them after each stop. */
static bool is_due_to_stop(enum master_wait wait)
{
    if (wait == MASTER_IDLES && self.passed++ < self.idle_stops) {
        return false;
    }
    self.passed = 0;
    self.idle_stops = wait == MASTER_IDLES ? self.idle_stops + 1 : 0;
    return true;
}

/* The master's handler of a core's signal runs on that core, which holds the serial lock. */
static bool may_stop(void)
{
    return listener && listener->order_lost && !LOAD_RELAXED(has_given_up) && !self.is_stopping &&
           !serial_lock_is_held() && !process_is_debugged();
}

bool masters_take_turns(void)
{
    return LOAD_RELAXED(is_on) && !LOAD_RELAXED(has_given_up);
}

bool master_awaits_turn(unsigned long id)
{
    lock_acquire(&lock);
    bool awaits = is_stopped(id);
    lock_release(&lock);
    return awaits;
}

void master_pass_turn(enum master_wait wait)
{
    if (may_stop() && is_due_to_stop(wait) &&
        (masters_take_turns() || tasks_count() != LOAD_RELAXED(count_when_alone))) {
        stop(wait);
    }
    if (LOAD_RELAXED(has_given_up) && LOAD_RELAXED(master_count) > 1) {
        RAISE(order_lost);
    }
}

void master_wait_point(enum master_wait wait)
{
    if (!self.is_in_step) {
        master_pass_turn(wait);
    }
}

void master_step_begin(void)
{
    if (!listener) {
        return;
    }
    if (!self.is_master) {
        atomic_fetch_add_explicit(&master_count, 1, memory_order_relaxed);
    }
    self.is_master = self.is_in_step = true;
    master_pass_turn(MASTER_RUNS_CORES);
    RAISE(master_step, STEP_ENTER);
}

void master_step_end(void)
{
    if (!listener) {
        return;
    }
    RAISE(master_step, STEP_LEAVE);
    self.is_in_step = false;
    if (self.is_listed_in_step) {
        self.is_listed_in_step = false;
        self.is_stopping = true;
        lock_acquire(&lock);
        struct thread *thread = find(task_self());
        if (thread) {
            thread->is_in_step = false;
        }
        lock_release(&lock);
        self.is_stopping = false;
    }
}
