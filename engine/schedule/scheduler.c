#include "engine/schedule/scheduler.h"

#include "engine/events.h"
#include "engine/host/fpu.h"
#include "engine/schedule/serial_lock.h"

void worker_wake(struct worker *worker)
{
    sleeper_wake(&worker->asleep);
}

void worker_sleep(struct worker *worker, bool (*wanted)(struct worker *worker))
{
    atomic_store_explicit(&worker->asleep, 1, memory_order_seq_cst);
    if (!wanted(worker)) {
        word_sleep(&worker->asleep, 1, FOR_EVER);
    }
    STORE_RELAXED(worker->asleep, 0);
}

static inline void wake_owner(struct run_queue *queue)
{
    struct worker *owner = atomic_load(&queue->owner);
    if (owner) {
        worker_wake(owner);
    }
}

void cores_wake(struct group *group, uint64_t cores)
{
    struct group_scheduler *scheduler = scheduler_of(group);
    while (cores) {
        /* From the top, so that the other threads start before the master's run queue is touched. */
        struct run_queue *queue =
            &scheduler->queues[scheduler->queue_of[CHIP_CORES - 1 - __builtin_clzll(cores)]];
        uint64_t share = cores & queue->cores;
        cores &= ~share;
        atomic_fetch_or_explicit(&queue->ready, share, memory_order_seq_cst);
        wake_owner(queue);
    }
}

bool group_uses_generations(const struct group *group)
{
    return scheduler_of(group)->direct && scheduler_of(group)->queue_count > 1;
}

void cores_wake_all(struct group *group)
{
    struct group_scheduler *scheduler = scheduler_of(group);
    atomic_fetch_add(&scheduler->generation, GENERATION_STEP);
    for (int number = 0; number < scheduler->queue_count; number++) {
        wake_owner(&scheduler->queues[number]);
    }
}

/* For a run queue that is empty: takes in the group's latest generation, and returns the ready cores. */
static __attribute__((noinline)) uint64_t refill(struct group_scheduler *scheduler, struct run_queue *queue)
{
    unsigned seen = atomic_load(&queue->generation);
    if (seen + GENERATION_STEP == atomic_load(&scheduler->generation) &&
        atomic_compare_exchange_strong(&queue->generation, &seen, seen + 1)) {
        STORE_RELAXED(queue->unfinished, queue->cores);
        atomic_store_explicit(&queue->generation, seen + GENERATION_STEP, memory_order_release);
        atomic_fetch_or(&queue->ready, queue->cores);
        wake_owner(queue);
    }
    return LOAD_RELAXED(queue->ready);
}

/* Round robin: the first ready core above the one that ran last, or else the lowest. */
static inline int next_in_turn(struct run_queue *queue, uint64_t ready)
{
    uint64_t later = ready & ~(2 * LOAD_RELAXED(queue->last_bit) - 1);
    return __builtin_ctzll(later ? later : ready);
}

static inline struct fiber *dequeue(struct worker *worker, struct run_queue *queue)
{
    for (uint64_t ready;
         (ready = LOAD_RELAXED(queue->ready)) || (ready = refill(worker->scheduler, queue));) {
        int number = UNLIKELY(listener) && listener->choose
                         ? listener->choose(&worker->scheduler->group, ready)
                         : next_in_turn(queue, ready);
        uint64_t bit = core_bit(number);
        if (atomic_fetch_and_explicit(&queue->ready, ~bit, memory_order_acquire) & bit) {
            STORE_RELAXED(queue->last_bit, bit);
            STORE_RELAXED(worker->switches, LOAD_RELAXED(worker->switches) + 1);
            return worker->scheduler->fibers[number];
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
static inline void switch_to(const struct worker *worker, struct context *from, void *stack,
                             void *thread_pointer)
{
    if (UNLIKELY(worker->scheduler->switches_fpu)) {
        switch_with_fpu(from, stack, thread_pointer);
    } else {
        context_switch(from, stack, thread_pointer);
    }
}

static inline void resume(struct worker *worker, struct context *from, struct fiber *fiber, void *stack)
{
    STORE_RELAXED(fiber->context.stack, NULL);
    fiber->worker = worker;
    STORE_RELAXED(worker->current, fiber);
    switch_to(worker, from, stack, fiber->context.thread_pointer);
}

bool worker_run(struct worker *worker, struct run_queue *queue)
{
    if (!run_queue_has_ready(worker->scheduler, queue)) {
        return false;
    }
    serial_lock_acquire();
    struct fiber *fiber = dequeue(worker, queue);
    bool found = fiber != NULL;
    while (fiber) {
        /* A core can be woken before the worker that last ran it has saved its context. */
        void *stack;
        for (unsigned turn = 0;
             !(stack = atomic_load_explicit(&fiber->context.stack, memory_order_acquire));) {
            relax(turn++);
        }
        worker->dequeued = NULL;
        resume(worker, &worker->context, fiber, stack);
        fiber = worker->dequeued;
    }
    STORE_RELAXED(worker->current, NULL);
    serial_lock_release();
    return found;
}

static bool queue_has_ready(struct worker *worker)
{
    return atomic_load_explicit(&LOAD_RELAXED(worker->queue)->ready, memory_order_seq_cst) != 0;
}

void fiber_sleep(struct fiber *fiber)
{
    STORE_RELAXED(fiber->worker->current, NULL);
    while (!atomic_exchange_explicit(&fiber->queue->ready, 0, memory_order_acquire)) {
        worker_sleep(fiber->worker, queue_has_ready);
    }
    ticket_lock();
    STORE_RELAXED(fiber->worker->switches, LOAD_RELAXED(fiber->worker->switches) + 1);
    STORE_RELAXED(fiber->worker->current, fiber);
}

void fiber_suspend(struct fiber *fiber)
{
    struct worker *worker = fiber->worker;
    struct run_queue *queue = LOAD_RELAXED(worker->queue);
    if (UNLIKELY(!worker->scheduler->direct)) {
        RAISE(core_pauses, &fiber->core);
        if (worker->scheduler->on_own_threads) {
            ticket_unlock();
            fiber_sleep(fiber);
            return;
        }
        if (serial_lock_is_due()) {
            switch_to(worker, &fiber->context, LOAD_RELAXED(worker->context.stack),
                      worker->context.thread_pointer);
            return;
        }
    }
    struct fiber *next = LOAD_RELAXED(queue->owner) == worker ? dequeue(worker, queue) : NULL;
    if (next == fiber) {
        return;
    }
    void *stack = next ? atomic_load_explicit(&next->context.stack, memory_order_acquire) : NULL;
    if (stack) {
        resume(worker, &fiber->context, next, stack);
        return;
    }
    /* The worker that last ran `next` has not saved its context yet. Waiting for that here could deadlock,
     * since that worker may be waiting for this fiber's context. So worker_run waits instead. */
    worker->dequeued = next;
    switch_to(worker, &fiber->context, LOAD_RELAXED(worker->context.stack), worker->context.thread_pointer);
}
