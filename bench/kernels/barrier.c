#include "kernel.h"

void slave_kernel(struct job *job)
{
    long rounds = job->rounds;
    for (long round = 0; round < rounds; round++) {
        athread_syn(ARRAY_SCOPE, 0xffff);
    }
    job->c[_MYID] = (double)rounds;
}
