#include <slave.h>

extern double write[4];

void fetch(double *from)
{
    volatile int reply = 0;
    athread_get(PE_MODE, from, write, 32, &reply, 0, 0, 0);
}
