#include "check/base/master_stack.h"

#include "abi/check_hooks.h"
#include "abi/hooks.h"
#include "check/base/storage.h"
#include "engine/core.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    ENDED_KEPT = 61,
};

struct master_stack {
    struct memory_block *live; /* from the oldest */
    size_t count;
    size_t capacity;
    size_t count_at_spawn; /* of the live ones, how many are older than the last spawn */
    bool has_spawned;      /* so cores may read this, and it needs the lock */
    bool is_running;       /* a kernel may be, as far as its calls show */
    struct memory_block ended[ENDED_KEPT];
    struct master_stack *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct master_stack *spawners;
static pthread_key_t key;
static _Thread_local struct master_stack *own;

static void end_thread(void *data)
{
    struct master_stack *stack = data;
    pthread_mutex_lock(&lock);
    for (struct master_stack **link = &spawners; *link; link = &(*link)->next) {
        if (*link == stack) {
            *link = stack->next;
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    free(stack->live);
    free(stack);
    own = NULL;
}

static void create_key(void)
{
    pthread_key_create(&key, end_thread);
}

static struct master_stack *begin_change(void)
{
    if (!own) {
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, create_key);
        own = storage_zeroed(sizeof *own);
        pthread_setspecific(key, own);
    }
    if (own->has_spawned) {
        pthread_mutex_lock(&lock);
    }
    return own;
}

static void end_change(struct master_stack *stack)
{
    if (stack->count_at_spawn > stack->count) {
        stack->count_at_spawn = stack->count;
    }
    if (stack->has_spawned) {
        pthread_mutex_unlock(&lock);
    }
}

/* A longjmp, an exception or the end of a VLA's block passes over the call that would have ended these. */
static void drop_below(struct master_stack *stack, const char *stack_pointer)
{
    while (stack->count && stack->live[stack->count - 1].address < stack_pointer) {
        stack->count--;
    }
}

size_t swemu_check_local_begins(const char *address, size_t bytes, const struct swemu_variable *variable)
{
    if (this_core) {
        return SIZE_MAX;
    }
    struct master_stack *stack = begin_change();
    drop_below(stack, __builtin_frame_address(0));
    stack->count -= stack->count && stack->live[stack->count - 1].address == address;
    size_t mark = stack->count;
    stack->live = storage_grow(stack->live, &stack->capacity, mark, sizeof *stack->live);
    stack->live[stack->count++] = (struct memory_block){
        .address = address, .bytes = bytes, .site = CALLER_SITE(), .variable = variable};
    end_change(stack);
    return mark;
}

size_t swemu_check_locals_mark(void)
{
    return own ? own->count : 0;
}

void swemu_check_locals_end(size_t mark)
{
    if (this_core) {
        return;
    }
    struct master_stack *stack = begin_change();
    for (; stack->count > mark; stack->count--) {
        /* What comes and goes beside a kernel must not push out what the kernel was given. */
        bool was_there = stack->count <= stack->count_at_spawn;
        if (was_there || !stack->is_running) {
            const struct memory_block *local = &stack->live[stack->count - 1];
            /* By line, and not by address, so that the same ones are forgotten in every run. */
            struct memory_block *ended =
                &stack->ended[(local->variable->line + 7 * (stack->count - mark)) % ENDED_KEPT];
            *ended = *local;
            ended->ended_at = CALLER_SITE();
        }
        if (was_there) {
            block_note_change();
        }
    }
    end_change(stack);
}

void swemu_check_spawns(size_t begins)
{
    if (this_core) {
        return;
    }
    const char *stack_pointer = __builtin_frame_address(0);
    struct master_stack *stack = begin_change();
    if (!stack->has_spawned) {
        pthread_mutex_lock(&lock);
        stack->has_spawned = true;
        stack->next = spawners;
        spawners = stack;
    }
    drop_below(stack, stack_pointer);
    stack->is_running = begins;
    stack->count_at_spawn = begins ? stack->count : stack->count_at_spawn;
    /* The frames above may be Fortran's, whose locals are not listed. */
    for (int i = 0; begins && i < ENDED_KEPT; i++) {
        if ((uintptr_t)stack->ended[i].address + stack->ended[i].bytes > (uintptr_t)stack_pointer) {
            stack->ended[i] = (struct memory_block){0};
        }
    }
    block_note_change();
    end_change(stack);
}

static const struct memory_block *live_at(const struct master_stack *stack, const char *address)
{
    for (size_t i = stack->count; i-- > 0;) {
        if (block_holds(&stack->live[i], address)) {
            return &stack->live[i];
        }
    }
    return NULL;
}

bool master_stack_live_at(const char *address, struct memory_block *local)
{
    const struct memory_block *found = NULL;
    pthread_mutex_lock(&lock);
    for (const struct master_stack *stack = spawners; stack && !found; stack = stack->next) {
        found = live_at(stack, address);
    }
    if (found) {
        *local = *found;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

bool master_stack_ended_at(const char *address, struct memory_block *local, struct address_range *gap)
{
    const struct memory_block *found = NULL;
    pthread_mutex_lock(&lock);
    for (const struct master_stack *stack = spawners; stack && !found; stack = stack->next) {
        const struct memory_block *live = live_at(stack, address);
        if (live) {
            *gap = (struct address_range){live->address, live->address + live->bytes};
            break;
        }
        found = block_search(stack->ended, ENDED_KEPT, address, gap);
    }
    if (found) {
        *local = *found;
    }
    pthread_mutex_unlock(&lock);
    return found;
}
