/* The master keeps the vectors of 256 bits. */
#include <crts.h>
#include <simd.h>
#include <string.h>

extern void SLAVE_FUN(kernel)(void *);
int failures[64];

int main(void)
{
    int total = 0;
    memset(failures, 1, sizeof failures);
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    for (int core = 0; core < 64; core++)
        total += failures[core];
    printf("%d failures\n", total);
    floatv4 quarter = 0.25;
    simd_print_doublev4(quarter * simd_set_doublev4(1, 2, 3, 4));
    return 0;
}
