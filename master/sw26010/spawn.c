/* The master's calls whose arguments or rules differ from chip to chip. */
#include "abi/hooks.h"
#include "abi/xmath.h"
#include "athread/sw26010/athread.h"
#include "engine/fault/fault.h"
#include "engine/master_order.h"
#include "master/spawn_state.h"

void spawn_state_missing(const char *call, site_t site)
{
    /* The machine's xMath runs on the slave cores, and published programs rely on it to start them. */
    if (xmath_is_used) {
        athread_init();
        return;
    }
    fault_raise(KIND_ATHREAD_MISUSE, site, "call athread_init() first, in each thread that spawns",
                "%s before athread_init", call);
}

void spawn_state_joined(void)
{
}

int athread_init(void)
{
    if (!this_group) {
        master_step_begin();
        group_acquire(CALLER_SITE());
        master_step_end();
        spawn_state_reset(this_group);
    }
    spawn_state_of(this_group)->halt_site = NULL;
    return 0;
}

int athread_halt(void)
{
    spawn_state_halt(CALLER_SITE());
    return 0;
}

int __real_athread_spawn(void *kernel, void *argument)
{
    spawn_state_spawn(kernel, argument, "athread_spawn", CALLER_SITE());
    return 0;
}

int athread_spawn64(void *kernel, void *argument)
{
    spawn_state_spawn(kernel, argument, __func__, CALLER_SITE());
    return 0;
}

int athread_join(void)
{
    spawn_state_join(spawn_state_require(__func__, CALLER_SITE()), UINT64_MAX, __func__, CALLER_SITE());
    return 0;
}

unsigned long athread_idle(void)
{
    const struct spawn_state *spawn_state = spawn_state_if_any();
    return spawn_state && !spawn_state->is_spawned && !spawn_state->is_resident && !spawn_state->halt_site
               ? spawn_state->usable
               : 0;
}

/* ---- Groups of cores ---- */

int __real_athread_spawn_group(unsigned long cores, void *kernel, void *argument)
{
    struct spawn_state *spawn_state = spawn_state_require("athread_spawn_group", CALLER_SITE());
    if (!cores || cores & ~spawn_state->usable) {
        return -EINVAL;
    }
    struct launch launch = {.kernel = kernel, .argument = argument, .cores = cores};
    spawn_state_start(spawn_state, &launch, "athread_spawn_group", CALLER_SITE());
    return 0;
}

int athread_join_group(unsigned long cores)
{
    struct spawn_state *spawn_state = spawn_state_require(__func__, CALLER_SITE());
    if (!(group_started(this_group) & cores)) {
        return -EINVAL;
    }
    spawn_state_join(spawn_state, cores, __func__, CALLER_SITE());
    return 0;
}

int athread_try_join_group(unsigned long cores)
{
    struct spawn_state *spawn_state = spawn_state_require(__func__, CALLER_SITE());
    if (!(group_started(this_group) & cores)) {
        return -EINVAL;
    }
    return spawn_state_try_join(spawn_state, cores, __func__, CALLER_SITE()) ? 0 : -1;
}

unsigned long athread_idle_group(void)
{
    const struct spawn_state *spawn_state = spawn_state_if_any();
    return spawn_state ? spawn_state->usable & ~group_started(this_group) : 0;
}

/* ---- The task pool ---- */

int swemu_spawn_task(void *kernel, long count)
{
    struct spawn_state *spawn_state = spawn_state_require("athread_spawn_task", CALLER_SITE());
    if (!spawn_state->is_spawned) {
        atomic_store_explicit(&spawn_state->next_task, 0, memory_order_relaxed);
    }
    struct launch launch = {kernel, (void *)count, spawn_state->selected, 0, &spawn_state->next_task, true,
                            0};
    spawn_state_start(spawn_state, &launch, "athread_spawn_task", CALLER_SITE());
    return 0;
}

int athread_task(void *function, void *count)
{
    struct spawn_state *spawn_state = spawn_state_require(__func__, CALLER_SITE());
    if (!function || !spawn_state->is_spawned) {
        return -EINVAL;
    }
    for (long task; (task = swemu_fetch_add(&spawn_state->next_task, sizeof(long), 1)) < (long)count;) {
        ((void (*)(long))function)(task);
    }
    return 0;
}

/* ---- For Fortran ---- */

SAME_IN_FORTRAN(athread_init);
SAME_IN_FORTRAN(athread_join);
SAME_IN_FORTRAN(athread_idle);
SAME_IN_FORTRAN(athread_halt);
SAME_IN_FORTRAN(athread_spawn64);

extern __typeof__(__real_athread_spawn) athread_spawn_ FORTRAN __attribute__((alias("__real_athread_spawn")));
