#include <athread.h>

extern SLAVE_FUN(kernel)();
long sums[64];

int main(void)
{
    athread_init();
    athread_spawn(kernel, 3000);
    athread_join();
    printf("%ld %ld\n", sums[0], sums[63]);
    return 0;
}
