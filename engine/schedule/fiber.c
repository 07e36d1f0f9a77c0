/* A core's pthread, and its loop over kernels. */
#include "engine/schedule/scheduler.h"

#include "engine/deadlock/sample.h"
#include "engine/events.h"
#include "engine/host/failure.h"
#include "engine/host/fpu.h"
#include "engine/host/library.h"
#include "engine/host/thread.h"
#include "engine/schedule/serial_lock.h"
#include "engine/slot.h"

enum {
    PARKED_STACK_BYTES = 16 * 1024, /* glibc's own signals, as for setuid, still reach a parked pthread */
    OVERRUN_ROOM_BYTES = 2048,
};

_Thread_local struct core *this_core;

static void finish(struct fiber *fiber)
{
    struct group_scheduler *scheduler = scheduler_of(fiber->core.group);
    uint64_t bit = core_bit(fiber->core.number);
    fiber->has_own_launch = false;
    STORE_RELAXED(fiber->is_in_kernel, false);
    fiber->worker->idle_turns = 0;
    STORE_RELAXED(fiber->activity.kind, NULL);
    if (atomic_fetch_sub_explicit(&fiber->queue->unfinished, bit, memory_order_acq_rel) == bit) {
        STORE_RELAXED(fiber->queue->last_bit, 0);
        atomic_fetch_add(&fiber->queue->drains, 1);
        if (atomic_load(&scheduler->master.asleep) && !group_is_busy(scheduler)) {
            worker_wake(&scheduler->master);
        }
    }
    fiber_suspend(fiber);
}

static _Noreturn __attribute__((noinline)) void run_kernels(struct fiber *fiber)
{
    struct group_scheduler *scheduler = scheduler_of(fiber->core.group);
    for (;;) {
        const struct launch *launch = fiber->has_own_launch ? &fiber->own_launch : &scheduler->launch;
        fiber->core.kernel = launch->kernel;
        STORE_RELAXED(fiber->is_in_kernel, true);
        services->run(launch);
        services->end(false);
        finish(fiber);
    }
}

static void fiber_main(void)
{
    struct fiber *fiber = fiber_of(this_core);
    char overrun_room[OVERRUN_ROOM_BYTES];
    fiber->stack_top = overrun_room + sizeof overrun_room;
    fpu_restore(fpu_of_cores());
    jmp_buf between_kernels;
    fiber->between_kernels = &between_kernels;
    if (_setjmp(between_kernels) == 0) {
        services->init_core();
    } else {
        finish(fiber);
    }
    run_kernels(fiber);
}

void core_abandon(void)
{
    struct fiber *fiber = fiber_of(this_core);
    STORE_RELAXED(fiber->cancelled, false);
    /* Here, and not after the jump, because transfers in flight may use the kernel's frames. */
    services->end(true);
    _longjmp(*fiber->between_kernels, 1);
}

void core_cancel(struct core *core, bool wanted)
{
    struct fiber *fiber = fiber_of(core);
    serial_lock_acquire();
    struct wait wait = activity_wait(&fiber->activity);
    STORE_RELAXED(fiber->cancelled, wanted);
    if (wanted && wait.kind && wait.kind->withdraw && wait.kind->withdraw(core, &wait)) {
        cores_wake(core->group, core_bit(core->number));
    }
    serial_lock_release();
}

/* It is not inlined, so that no address of a thread-local variable is worked out too early. */
static _Noreturn __attribute__((noinline)) void start_core(struct fiber *fiber)
{
    struct group_scheduler *scheduler = scheduler_of(fiber->core.group);
    this_core = &fiber->core;
    this_group = fiber->core.group;
    serial_lock_assume();
    fiber->context.thread_pointer = __builtin_thread_pointer();
    if (!scheduler->on_own_threads) {
        char *top = (char *)__builtin_frame_address(0) - PARKED_STACK_BYTES;
        STORE_RELAXED(fiber->context.stack, context_make(top, fiber_main));
    }
    if (atomic_fetch_add_explicit(&scheduler->threads_started, 1, memory_order_release) + 1 == CHIP_CORES) {
        word_wake(&scheduler->threads_started);
    }
    if (scheduler->on_own_threads) {
        thread_prepare_for_crash();
        sample_register(fiber->worker);
        fiber_sleep(fiber);
        fiber_main();
    }
    park();
}

static void *core_thread(void *fiber)
{
    library_prepare_core();
    start_core(fiber);
}

void fibers_create(struct group_scheduler *scheduler)
{
    for (int number = 0; number < CHIP_CORES; number++) {
        struct fiber *fiber = scheduler->fibers[number];
        char name[16];
        snprintf(name, sizeof name, "cg%d-core%d", scheduler->group.number % CHIP_MOST_GROUPS, number);
        int error = thread_start(name, core_thread, fiber, slot_stack(&fiber->core));
        if (error) {
            host_failure(error, "cannot create the thread of slave core %d (is ulimit -u too low?)", number);
        }
    }
    for (unsigned count;
         (count = atomic_load_explicit(&scheduler->threads_started, memory_order_acquire)) < CHIP_CORES;) {
        word_sleep(&scheduler->threads_started, count, FOR_EVER);
    }
}
