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
    simd_print_uint256(255);
    simd_fprint_doublev4(stdout, 1.5), simd_fprint_floatv4(stdout, 2.5);
    simd_fprint_intv8(stdout, -3), simd_fprint_uintv8(stdout, 4);
    simd_fprint_int256(stdout, 5), simd_fprint_uint256(stdout, 6);
    return 0;
}
