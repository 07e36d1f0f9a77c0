#include <athread.h>
#include <simd.h>

extern SLAVE_FUN(kernel)();
int total;

static unsigned long cycles(void)
{
    unsigned long now;
    asm("rtc %0" : "=r"(now));
    return now;
}

int main(void)
{
    unsigned long start = cycles();
    double x = 1.5, sum;
    int seen;
    athread_init();
    athread_spawn(kernel, 0);
    do
        asm("ldw_nc %0, 0(%1)" : "=r"(seen) : "r"(&total));
    while (seen != 64 * 3);
    athread_join();
    asm("faddd %1, %1, $f10; fmuld $f10, %1, %0; memb" : "=f"(sum) : "f"(x) : "$f10");
#if __LDBL_MANT_DIG__ == 64 /* an x86 host */
    asm volatile("mfence; pause");
#endif
    printf("master: total %d, sum %g, time moves %d\n", total, sum, cycles() > start);
    return 0;
}
