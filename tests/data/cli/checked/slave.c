#include <slave.h>

extern double rows[64][8], winner;
__thread_local double tile[8];
int twice(int number);
int (*volatile chosen)(int) = twice;

void kernel(void)
{
    int me = athread_get_id(-1);
    volatile int reply = 0;
    int sum = twice(me);
    sum += chosen(1);
    athread_get(PE_MODE, rows[me], tile, sizeof tile, (void *)&reply, 0, 0, 0);
    if (me == 7) sum += tile[1];
    while (reply != 1);
    athread_syn(ARRAY_SCOPE, 0xffff);
    tile[2] = sum;
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (me == 20 || me == 41) winner = me;
    rows[me][0] = tile[2];
}
