/* As the oldest programs are written: no return types, a clock that is not volatile, and I as a macro. */
#include <stdio.h>
#include <athread.h>
#define I 100

extern SLAVE_FUN(scale)();
double data[64][I];

static inline unsigned long ticks()
{
    unsigned long now;
    asm("rtc %0" : "=r"(now) :);
    return now;
}

main()
{
    unsigned long start, end;
    int i;
    for (i = 0; i < 64 * I; i++) data[0][i] = i;
    if (!athread_idle()) athread_init();
    start = ticks();
    athread_spawn(scale, 0);
    athread_join();
    athread_spawn(scale, 0);
    athread_join();
    end = ticks();
    athread_halt();
    printf("%g %g, the clock %s\n", data[0][1], data[63][I - 1], end > start ? "runs" : "stands");
}
