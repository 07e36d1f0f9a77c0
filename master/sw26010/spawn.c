/* The master's calls whose arguments or rules differ from chip to chip. */
#include "athread/sw26010/athread.h"
#include "master/spawn_state.h"

int athread_init(void)
{
    spawn_state_init(CALLER_SITE());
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

SAME_IN_FORTRAN(athread_init);
SAME_IN_FORTRAN(athread_halt);
SAME_IN_FORTRAN(athread_spawn64);

extern __typeof__(__real_athread_spawn) athread_spawn_ FORTRAN __attribute__((alias("__real_athread_spawn")));
