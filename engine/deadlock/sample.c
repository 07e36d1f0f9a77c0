#include "engine/deadlock/sample.h"

#include "engine/host/image.h"
#include "engine/process.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Programs seldom use it, and debuggers pass it on in silence. */
enum {
    SAMPLE_SIGNAL = SIGURG
};

enum {
    LEAST_REPEATS = 8
};

static struct sample samples[CHIP_MOST_GROUPS][PE_COUNT];

void sample_register(struct worker *worker)
{
    clockid_t clock = 0;
    pthread_getcpuclockid(pthread_self(), &clock);
    STORE_RELAXED(worker->cpu_clock, clock);
    STORE_RELAXED(worker->thread_id, (int)syscall(SYS_gettid));
    if (worker != &worker->scheduler->master) {
        sigset_t set;
        sigemptyset(&set);
        sigaddset(&set, SAMPLE_SIGNAL);
        pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    }
}

static uint64_t hash_registers(const ucontext_t *state)
{
    struct register_bank banks[HOST_REGISTER_BANKS];
    host_registers(state, banks);
    uint64_t hash = 0xcbf29ce484222325; /* FNV-1a */
    for (int bank = 0; bank < HOST_REGISTER_BANKS; bank++) {
        for (size_t i = 0; i < banks[bank].bytes; i++) {
            hash = (hash ^ ((const unsigned char *)banks[bank].start)[i]) * 0x100000001b3;
        }
    }
    return hash;
}

/* `state` is NULL outside a signal handler. */
static void answer(const ucontext_t *state)
{
    struct group_scheduler *scheduler = scheduler_of(this_group);
    int pe = this_core ? this_core->number : PE_MASTER;
    int wanted = SAMPLE_WANTED;
    if (!scheduler ||
        !atomic_compare_exchange_strong_explicit(&activity_of(scheduler, pe)->sample_stage, &wanted,
                                                 SAMPLE_BEGUN, memory_order_acquire, memory_order_relaxed)) {
        return;
    }
    int users_errno = errno;
    struct sample *sample = &samples[scheduler->group.number][pe];
    const char *counter = state ? host_program_counter(state) : NULL;
    sample->registers = state && image_holds(counter) ? hash_registers(state) : 0;
    void *frames[SAMPLE_FRAMES];
    sample->frame_count = backtrace(frames, SAMPLE_FRAMES);
    for (int i = 0; i < sample->frame_count; i++) {
        /* A site is a return address, which lies past its instruction. */
        sample->frames[i] = (char *)frames[i] + (frames[i] == counter);
    }
    errno = users_errno;
    atomic_store_explicit(&activity_of(scheduler, pe)->sample_stage, SAMPLE_TAKEN, memory_order_release);
}

void sample_self(void)
{
    answer(NULL);
}

static void on_signal(int number, siginfo_t *info, void *state)
{
    (void)number;
    (void)info;
    answer(state);
}

/* Fails if the program has a use of its own for the signal. */
static bool install_handler(void)
{
    struct sigaction present;
    sigaction(SAMPLE_SIGNAL, NULL, &present);
    if (present.sa_handler != SIG_DFL) {
        return present.sa_sigaction == on_signal;
    }
    /* The first backtrace loads a library, which a signal handler must not do. */
    void *frame;
    backtrace(&frame, 1);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    return sigaction(SAMPLE_SIGNAL, &action, NULL) == 0;
}

/* A timer on a thread's CPU time runs out only while the thread runs. These are bare system calls, because
 * programs have a timer_create of their own. */
static void signal_when_running(const struct worker *worker, int pe)
{
    static struct {
        bool exists;
        int id;
    } timers[CHIP_MOST_GROUPS][PE_COUNT];
    __typeof__(&timers[0][0]) timer = &timers[worker->scheduler->group.number][pe];
    if (timer->exists) {
        syscall(SYS_timer_delete, timer->id);
    }
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SAMPLE_SIGNAL};
    event._sigev_un._tid = LOAD_RELAXED(worker->thread_id);
    timer->exists = syscall(SYS_timer_create, LOAD_RELAXED(worker->cpu_clock), &event, &timer->id) == 0;
    if (timer->exists) {
        syscall(SYS_timer_settime, timer->id, 0, &(struct itimerspec){.it_value.tv_nsec = MILLISECOND}, NULL);
    }
}

static bool is_running(const struct worker *worker, const struct fiber *fiber)
{
    return LOAD_RELAXED(worker->current) == fiber;
}

/* The thread that runs the core at this moment, or NULL. */
static const struct worker *worker_of(struct group_scheduler *scheduler, const struct fiber *fiber)
{
    const struct worker *found = scheduler->on_own_threads ? fiber->worker : &scheduler->master;
    if (is_running(found, fiber)) {
        return found;
    }
    lock_acquire(&scheduler->workers_lock);
    for (found = scheduler->workers; found && !is_running(found, fiber);) {
        found = found->next_worker;
    }
    lock_release(&scheduler->workers_lock);
    return found;
}

void sample_ask(struct group_scheduler *scheduler, int pe, enum sample_urgency urgency)
{
    atomic_int *stage = &activity_of(scheduler, pe)->sample_stage;
    int seen = LOAD_RELAXED(*stage);
    if (seen == SAMPLE_BEGUN || process_is_debugged() || !install_handler() ||
        !atomic_compare_exchange_strong_explicit(stage, &seen, SAMPLE_WANTED, memory_order_acq_rel,
                                                 memory_order_relaxed)) {
        return;
    }
    const struct worker *worker =
        pe == PE_MASTER ? &scheduler->master : worker_of(scheduler, scheduler->fibers[pe]);
    if (worker && urgency == SAMPLE_AT_ONCE) {
        syscall(SYS_tgkill, getpid(), LOAD_RELAXED(worker->thread_id), SAMPLE_SIGNAL);
    } else if (worker) {
        signal_when_running(worker, pe);
    }
}

const struct sample *sample_answer(struct group_scheduler *scheduler, int pe)
{
    return atomic_load_explicit(&activity_of(scheduler, pe)->sample_stage, memory_order_acquire) ==
                   SAMPLE_TAKEN
               ? &samples[scheduler->group.number][pe]
               : NULL;
}

bool repetition_add(struct repetition *repetition, const struct sample *sample)
{
    for (int i = 0; i < repetition->state_count; i++) {
        if (repetition->states[i] == sample->registers) {
            repetition->repeats++;
            return true;
        }
    }
    if (!sample->registers || repetition->state_count == REPETITION_STATES) {
        *repetition = (struct repetition){0};
    } else {
        repetition->states[repetition->state_count++] = sample->registers;
    }
    return false;
}

bool repetition_is_sure(const struct repetition *repetition)
{
    return repetition->repeats >= LEAST_REPEATS;
}

struct place sample_place(const struct sample *sample)
{
    for (int i = 0; i < sample->frame_count; i++) {
        const struct place *places;
        int depth = site_is_runtime(sample->frames[i]) ? 0 : site_places(sample->frames[i], &places);
        for (int inlined = 0; inlined < depth; inlined++) {
            if (places[inlined].line) {
                return places[inlined];
            }
        }
    }
    return (struct place){0};
}
