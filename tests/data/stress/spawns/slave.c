#include <ldm_malloc.h>
#include <slave.h>

extern long runs[64];

/* One kernel in 64 also touches what a leak might hide in: the heap, a frame, a transfer and a barrier. */
void kernel(long number)
{
    if (number % 64 == 0) {
        volatile int reply = 0;
        long *copy = ldm_malloc(sizeof *copy);
        athread_get(PE_MODE, runs + _MYID, copy, sizeof *copy, &reply, 0, 0, 0);
        while (reply != 1)
            ;
        athread_syn(ARRAY_SCOPE, 0xffff);
        runs[_MYID] = *copy;
        ldm_free(copy, sizeof *copy);
    }
    runs[_MYID]++;
}
