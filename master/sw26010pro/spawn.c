/* Starting kernels on the SW26010-Pro. */
#include "master/spawn_state.h"

EXPORTED int athread_init(void);
EXPORTED int __real_athread_spawn(void *kernel, void *argument, int flush);

int athread_init(void)
{
    spawn_state_init(CALLER_SITE());
    return 0;
}

int __real_athread_spawn(void *kernel, void *argument, int flush)
{
    (void)flush;
    spawn_state_init(CALLER_SITE());
    spawn_state_spawn(kernel, argument, "athread_spawn", CALLER_SITE());
    return 0;
}
