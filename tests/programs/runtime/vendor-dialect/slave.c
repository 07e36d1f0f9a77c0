#include "slave.h"
#define I 100

extern double data[64][I];
__thread_local double row[I], factor = 1;
__thread_local volatile unsigned long reply;

scale()
{
    int i, id = athread_get_id(-1);
    factor += 1;
    reply = 0;
    athread_get(0, data[id], row, I * 8, &reply, 0, 0, 0);
    while (reply != 1);
    for (i = 0; i < I; i++) row[i] *= factor;
    athread_put(0, row, data[id], I * 8, &reply, 0, 0);
    while (reply != 2);
}
