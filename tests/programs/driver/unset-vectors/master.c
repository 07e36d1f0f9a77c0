/* An element of a small array of vectors that nothing sets reads as zero, as an unset vector does. */
#include <athread.h>

extern SLAVE_FUN(measure)();
double side = 3;
int near[64];

int main()
{
    int i, count = 0;
    athread_init();
    athread_spawn(measure, 0);
    athread_join();
    for (i = 0; i < 64; i++)
        count += near[i];
    printf("%d near\n", count);
    return 0;
}
