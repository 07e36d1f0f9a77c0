/* A broadcast fills locals whose addresses the receivers have given to no one. */
#include <slave.h>

extern double source[4], sums[64];

static void broadcast(void *buffer, int bytes)
{
    volatile int reply = 0;
    athread_get(BCAST_MODE, source, buffer, bytes, &reply, 0xff, 0, 0);
    while (reply != 1) {
    }
}

void kernel(void)
{
    double array[4], scalar = 0;
    int id = _MYID;
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (id == 0) {
        broadcast(array, sizeof array);
        broadcast(&scalar, sizeof scalar);
        athread_syn(ARRAY_SCOPE, 0xffff);
    } else {
        athread_syn(ARRAY_SCOPE, 0xffff);
        sums[id] = array[3] + scalar;
    }
}
