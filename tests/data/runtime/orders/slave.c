#include "slave.h"

extern int one, early_get[64], early_reply[64], put[64], waited[64];
__thread_local int in, out;
__thread_local volatile int reply;

void hurry(void)
{
    athread_get(PE_MODE, &one, &in, 4, &reply, 0, 0, 0);
    early_get[_MYID] = in;
    out = 1;
    athread_put(PE_MODE, &out, &put[_MYID], 4, &reply, 0, 0);
    out = 2;
    early_reply[_MYID] = reply;
    while (reply != 2);
    waited[_MYID] = in;
}
