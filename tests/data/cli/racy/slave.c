#include <slave.h>

extern double table[64], copies[64];
__thread_local double value;
__thread_local volatile int reply;

void hasty(void)
{
    int me = athread_get_id(-1);
    value = 0;
    reply = 0;
    athread_get(PE_MODE, &table[me], &value, sizeof value, (void *)&reply, 0, 0, 0);
    copies[me] = value;
    while (reply != 1)
        ;
}
