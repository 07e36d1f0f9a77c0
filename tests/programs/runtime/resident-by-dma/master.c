/* One spawn serves many commands: core 0 polls the order by DMA, and the master spins on the answer. */
#include <athread.h>

extern SLAVE_FUN(serve)();
volatile long order, answer;
long squares[64];

int main(void)
{
    long step, sum;
    int i;
    athread_init();
    athread_spawn(serve, 0);
    for (step = 1; step <= 3; step++) {
        order = step;
        while (answer != step);
        for (sum = i = 0; i < 64; i++) sum += squares[i];
        printf("%ld\n", sum);
    }
    order = -1;
    athread_join();
    return 0;
}
