/* A CMocka test is a master like any other: it spawns the kernel, joins, and asserts. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "kernel.h"
#include <athread.h>
#include <cmocka.h>

#define ROOM 40000

extern void SLAVE_FUN(axpy)(const struct axpy *);

static double x[ROOM], y[ROOM];

static void expect_axpy_of(long count)
{
    struct axpy job = {3.0, x, y, count};
    long i;

    for (i = 0; i < ROOM; i++) {
        x[i] = i;
        y[i] = 7.0;
    }
    athread_spawn(axpy, &job);
    athread_join();
    for (i = 0; i < ROOM; i++) {
        assert_true(y[i] == (i < count ? 3.0 * i + 7.0 : 7.0));
    }
}

static void handles_fewer_elements_than_cores(void **state)
{
    expect_axpy_of(5);
}

static void handles_a_partial_last_tile(void **state)
{
    expect_axpy_of(ROOM - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_fewer_elements_than_cores),
        cmocka_unit_test(handles_a_partial_last_tile),
    };

    athread_init();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
