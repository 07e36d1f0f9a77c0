#include <slave.h>

extern double *addresses_;

void overruns_in_c_(void)
{
    double tile[101];
    volatile int reply = 0;
    athread_get(PE_MODE, addresses_, tile, sizeof tile, &reply, 0, 0, 0); // overruns_in_c
    while (reply != 1);
}
