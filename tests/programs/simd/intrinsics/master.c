#include <athread.h>

#include "model.h"

extern SLAVE_FUN(kernel)();
int failures[64];

int main(void)
{
    int core, total = 0;
    printf("master: %d failures\n", count_failures(100, 1000));
    memset(failures, 1, sizeof failures);
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    for (core = 0; core < 64; core++)
        total += failures[core];
    printf("slaves: %d failures\n", total);
    simd_print_doublev4(simd_set_doublev4(1, 2, 3, 4));
    simd_print_floatv4(0.5);
    simd_print_intv8(simd_set_intv8(-1, 1, 2, 3, 4, 5, 6, 7));
    simd_print_uintv8(-1);
    simd_print_int256(-2);
    simd_fprint_uint256(stdout, 255);
    return 0;
}
