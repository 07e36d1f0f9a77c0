#include <athread.h>

extern SLAVE_FUN(kernel)();
double source[4] = {1, 2, 3, 4}, sums[64];

int main(void)
{
    double total = 0;
    int core;
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    for (core = 0; core < 64; core++) {
        total += sums[core];
    }
    printf("%g\n", total);
    return 0;
}
