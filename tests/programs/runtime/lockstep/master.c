/* All cores clear their order at the same point after a barrier, and core 0 then tells the master. On the machine
 * the master is too slow for its next order to be lost. A busy host can still lose a few. */
#include <athread.h>

extern SLAVE_FUN(serve)();
extern __thread volatile long order;
volatile int told, may_end;

int main(void)
{
    int round, core, lost = 0;
    athread_init();
    for (round = 0; round < 10; round++) {
        told = may_end = 0;
        athread_spawn(serve, 0);
        while (!told);
        for (core = 63; core >= 0; core--) h2ldm(order, core, 0) = 1;
        may_end = 1;
        athread_join();
        for (core = 0; core < 64 && h2ldm(order, core, 0) == 1;) core++;
        lost += core < 64;
    }
    printf("%s orders were lost\n", lost < 5 ? "few" : "most");
    return 0;
}
