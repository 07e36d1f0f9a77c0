#include <simd.h>
#include <slave.h>
#include <unistd.h>

extern volatile int go, total;
__thread_local volatile int reply, copy;

static long now_milliseconds(void)
{
    return RTC() / 1450000;
}

/* Each stage leaves 63 cores waiting for one agent that is slow, but alive. */
void kernel(long milliseconds)
{
    long word = 0, start;
    while (!go)
        ;
    for (start = now_milliseconds(); _MYID == 5 && now_milliseconds() < start + milliseconds;)
        ;
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (_MYID == 0) {
        usleep(1000 * milliseconds);
        /* These two are left for the watchdog to finish. */
        reply = 0;
        athread_get(PE_MODE, (int *)&go, (int *)&copy, sizeof copy, &reply, 0, 0, 0);
        simd_putc(1L, 8);
        usleep(1000 * milliseconds);
        while (reply != 1)
            ;
    }
    if (_COL == 0)
        simd_putr(_ROW ? simd_getc(word) : 1L, 8);
    updt_addw(_COL ? simd_getr(word) : 1, &total);
    while (total != 64)
        ;
}
