#include "slave.h"
#include "dma.h"
#include <unistd.h>

extern double field[64][128];
extern volatile int zero;

__thread_local double tile[128];
__thread_local volatile int reply, other;

static void fetch(void)
{
    athread_get(PE_MODE, field[_MYID], tile, sizeof tile, &reply, 0, 0, 0); /* fetch */
}

void too_high(void)
{
    reply = 0;
    fetch();
    while (reply != 2); /* too_high */
}

void not_cleared(void)
{
    reply = 5;
    fetch();
    dma_wait(&reply, 1); /* not_cleared */
}

void wrong_word(void)
{
    fetch();
    while (other != 1); /* wrong_word */
}

void early_return(void)
{
    if (_MYID >= 60) return;
    athread_syn(ARRAY_SCOPE, 0xffff); /* early_return */
}

void stuck_before_barrier(void)
{
    reply = 0;
    if (_MYID == 17) while (reply != 1); /* stuck_before_barrier */
    athread_syn(ARRAY_SCOPE, 0xffff); /* victims */
}

void no_put(void)
{
    long value = 0;
    if (_COL == 0) asm volatile("putr %0, 1" : : "r"(value));
    else asm volatile("getr %0" : "=r"(value)); /* no_put */
}

void no_get(void)
{
    long i;
    for (i = 0; _MYID == 0 && i < 100000; i++) asm volatile("putc %0, 1" : : "r"(i)); /* no_get */
}

void flag_never_set(void) { while (!zero); }

void polls_by_dma(void)
{
    do {
        reply = 0;
        fetch();
        while (reply != 1);
    } while (tile[0] == 0);
}

void to_self(void)
{
    long value = 0;
    asm volatile("putr %0, 2" : : "r"(value)); /* to_self */
}

void short_mask(void) { athread_syn(ARRAY_SCOPE, 0xff); }
void half_mask(void) { athread_syn(ROW_SCOPE, 0x0f); }

void slow(void)
{
    if (_MYID == 0) usleep(700000);
    athread_syn(ARRAY_SCOPE, 0xffff);
}
