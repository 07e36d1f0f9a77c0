#include <slave.h>

extern char *ends[8];
__thread_local char halo[32768];

void fetch()
{
    volatile int reply = 0;
    athread_get(PE_MODE, ends[_MYID % 8], halo, sizeof halo, &reply, 0, 0, 0);
    while (reply != 1);
}
