#include <athread.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)(void);
double rows[64][8], winner;

int main(void)
{
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    printf("finished with %g\n", rows[5][0]);
    return 0;
}
