/* What the runtime's unit tests share. They call the library from an ordinary compiler's code. Kernels only
 * record what they see, since CMocka's assertions belong on the master. */
#ifndef SWEMU_TESTS_KERNEL_TEST_H
#define SWEMU_TESTS_KERNEL_TEST_H

#include "slave.h"

#include "athread.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static inline int start_cores(void **state)
{
    (void)state;
    return athread_init();
}

static inline void run_kernel(void (*kernel)(void))
{
    assert_int_equal(__real_athread_spawn((void *)kernel, NULL), 0);
    assert_int_equal(athread_join(), 0);
}

/* A number below `bound`, from a stream that depends on the state's seed alone. */
static inline int draw(uint64_t *state, int bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int)((*state >> 33) % (uint64_t)bound);
}

#endif
