#include <athread.h>

extern SLAVE_FUN(kernel)();
long sums[64], products[64];

int main(void)
{
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("%ld %ld\n", sums[10], products[10]);
    return 0;
}
