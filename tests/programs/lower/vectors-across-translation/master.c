#include <athread.h>
#include <stdio.h>

extern SLAVE_FUN(kernel)();
double sums[4];

int main()
{
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("%g %g %g %g\n", sums[0], sums[1], sums[2], sums[3]);
    return 0;
}
