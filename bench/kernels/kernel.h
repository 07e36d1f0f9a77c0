/* What the kernels share: their entry, and transfers that count in one reply word. */
#ifndef SWEMU_BENCH_KERNEL_H
#define SWEMU_BENCH_KERNEL_H

#include "../job.h"

#include <simd.h>
#include <slave.h>

void slave_kernel(struct job *job);

static inline void fetch(double *memory, void *ldm, int bytes, int gap, int block)
{
    volatile int reply = 0;
    athread_get(PE_MODE, memory, ldm, bytes, &reply, 0, gap, block);
    while (reply != 1) {
    }
}

static inline void store(void *ldm, double *memory, int bytes, int gap, int block)
{
    volatile int reply = 0;
    athread_put(PE_MODE, ldm, memory, bytes, &reply, gap, block);
    while (reply != 1) {
    }
}

#endif
