/* The least that any emulation could cost: an OpenMP loop over the 64 ids. Cores cannot meet. */
#include "athread.h"
#include "slave.h"

__thread int _MYID;

void athread_init(void)
{
}

void native_spawn(void (*kernel)(struct job *), struct job *job)
{
#pragma omp parallel for
    for (int id = 0; id < 64; id++) {
        _MYID = id;
        kernel(job);
    }
}

void athread_join(void)
{
}
