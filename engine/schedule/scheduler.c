#include "engine/schedule/scheduler.h"

#include "engine/events.h"
#include "engine/host/fpu.h"
#include "engine/schedule/serial_lock.h"

void runner_ring(struct runner *runner)
{
    sleeper_wake(&runner->asleep);
}

void runner_sleep(struct runner *runner, bool (*wanted)(struct runner *runner))
{
    atomic_store_explicit(&runner->asleep, 1, memory_order_seq_cst);
    if (!wanted(runner)) {
        word_sleep(&runner->asleep, 1, FOR_EVER);
    }
    STORE_RELAXED(runner->asleep, 0);
}

void cores_wake(struct group *group, uint64_t cores)
{
    struct crew *crew = crew_of(group);
    while (cores) {
        /* From the top, so that the other threads start before the master's lane is touched. */
        struct lane *lane = &crew->lanes[crew->lane_of[CHIP_CORES - 1 - __builtin_clzll(cores)]];
        uint64_t share = cores & lane->cores;
        cores &= ~share;
        atomic_fetch_or_explicit(&lane->ready, share, memory_order_seq_cst);
        struct runner *keeper = atomic_load_explicit(&lane->keeper, memory_order_seq_cst);
        if (keeper) {
            runner_ring(keeper);
        }
    }
}

/* Round robin: the first ready core above the one that ran last, or else the lowest. */
static inline int next_in_turn(const struct runner *runner, uint64_t ready)
{
    uint64_t later = ready & ~(2 * runner->last_bit - 1);
    return __builtin_ctzll(later ? later : ready);
}

static inline struct fiber *claim(struct runner *runner, struct lane *lane)
{
    for (uint64_t ready = LOAD_RELAXED(lane->ready); ready; ready = LOAD_RELAXED(lane->ready)) {
        int number = UNLIKELY(listener) && listener->choose ? listener->choose(&runner->crew->group, ready)
                                                            : next_in_turn(runner, ready);
        uint64_t bit = core_bit(number);
        if (atomic_fetch_and_explicit(&lane->ready, ~bit, memory_order_acquire) & bit) {
            runner->last_bit = bit;
            STORE_RELAXED(runner->switches, LOAD_RELAXED(runner->switches) + 1);
            return &runner->crew->fibers[number];
        }
    }
    return NULL;
}

static __attribute__((noinline)) void switch_with_fpu(struct context *from, void *stack, void *thread_pointer)
{
    struct fpu_state own = fpu_save();
    context_switch(from, stack, thread_pointer);
    fpu_restore(own);
}

/* Merely reading the floating-point state makes a switch a sixth slower, so only programs that use it pay. */
static inline void switch_to(const struct runner *runner, struct context *from, void *stack,
                             void *thread_pointer)
{
    if (UNLIKELY(runner->crew->switches_fpu)) {
        switch_with_fpu(from, stack, thread_pointer);
    } else {
        context_switch(from, stack, thread_pointer);
    }
}

static inline void resume(struct runner *runner, struct context *from, struct fiber *fiber, void *stack)
{
    STORE_RELAXED(fiber->context.stack, NULL);
    fiber->runner = runner;
    STORE_RELAXED(runner->current, fiber);
    switch_to(runner, from, stack, fiber->context.thread_pointer);
}

bool runner_run(struct runner *runner, struct lane *lane)
{
    if (!LOAD_RELAXED(lane->ready)) {
        return false;
    }
    serial_lock_acquire();
    struct fiber *fiber = claim(runner, lane);
    bool found = fiber != NULL;
    while (fiber) {
        /* A core can be woken before the thread that it last ran on has left it. */
        void *stack;
        for (unsigned turn = 0;
             !(stack = atomic_load_explicit(&fiber->context.stack, memory_order_acquire));) {
            relax(turn++);
        }
        runner->claimed = NULL;
        resume(runner, &runner->context, fiber, stack);
        fiber = runner->claimed;
    }
    STORE_RELAXED(runner->current, NULL);
    serial_lock_release();
    return found;
}

static bool lane_has_ready(struct runner *runner)
{
    return atomic_load_explicit(&LOAD_RELAXED(runner->lane)->ready, memory_order_seq_cst) != 0;
}

void fiber_sleep(struct fiber *fiber)
{
    STORE_RELAXED(fiber->runner->current, NULL);
    while (!atomic_exchange_explicit(&fiber->lane->ready, 0, memory_order_acquire)) {
        runner_sleep(fiber->runner, lane_has_ready);
    }
    baton_lock();
    STORE_RELAXED(fiber->runner->switches, LOAD_RELAXED(fiber->runner->switches) + 1);
    STORE_RELAXED(fiber->runner->current, fiber);
}

void fiber_suspend(struct fiber *fiber)
{
    struct runner *runner = fiber->runner;
    struct lane *lane = LOAD_RELAXED(runner->lane);
    if (UNLIKELY(!runner->crew->direct)) {
        if (runner->crew->on_own_threads) {
            baton_unlock();
            fiber_sleep(fiber);
            return;
        }
        STORE_RELAXED(fiber->core.preempt, false);
        if (serial_lock_is_due()) {
            switch_to(runner, &fiber->context, LOAD_RELAXED(runner->context.stack),
                      runner->context.thread_pointer);
            return;
        }
    }
    struct fiber *next = LOAD_RELAXED(lane->keeper) == runner ? claim(runner, lane) : NULL;
    if (next == fiber) {
        return;
    }
    void *stack = next ? atomic_load_explicit(&next->context.stack, memory_order_acquire) : NULL;
    if (stack) {
        resume(runner, &fiber->context, next, stack);
        return;
    }
    /* Waiting here for `next` to be left could deadlock, since its thread may be waiting for this fiber. */
    runner->claimed = next;
    switch_to(runner, &fiber->context, LOAD_RELAXED(runner->context.stack), runner->context.thread_pointer);
}
