#include "stream.h"
#include <dma.h>
#include <simd.h>
#include <slave.h>

__thread_local doublev4 first[MOST_REQUEST_BYTES / 32], second[MOST_REQUEST_BYTES / 32];
__thread_local volatile int reply;

static void calculate(int operation, int count)
{
    int i;

    if (operation == SCALE) {
        for (i = 0; i < count; i++) {
            second[i] = first[i] * 3.0;
        }
    } else if (operation == ADD) {
        for (i = 0; i < count; i++) {
            second[i] = first[i] + second[i];
        }
    } else if (operation == TRIAD) {
        for (i = 0; i < count; i++) {
            second[i] = first[i] + second[i] * 3.0;
        }
    }
}

void stream(struct job *shared)
{
    struct job job;
    dma_desc get, put;
    int operands, round;
    long at;

    reply = 0;
    athread_get(PE_MODE, shared, &job, sizeof job, &reply, 0, 0, 0);
    dma_wait(&reply, 1);
    if (job.broadcast && _MYID != 0) {
        return;
    }
    dma_descriptor_init(&get, &reply);
    dma_set_size(&get, job.request_bytes);
    dma_set_bsize(&get, job.block_bytes);
    dma_set_stepsize(&get, job.gap_bytes);
    put = get;
    dma_set_op(&put, DMA_PUT);
    if (job.broadcast) {
        dma_set_mode(&get, BCAST_MODE);
        dma_set_mask(&get, 0xff);
    }

    operands = job.operation >= ADD ? 2 : 1;
    for (round = 0, at = _MYID * job.core_bytes; round < job.rounds; round++, at += job.round_bytes) {
        reply = 0;
        dma(get, job.arrays[1] + at, first);
        if (operands == 2) {
            dma(get, job.arrays[2] + at, second);
        }
        dma_wait(&reply, operands);
        calculate(job.operation, (job.request_bytes + 31) / 32);
        if (!job.broadcast) {
            reply = 0;
            dma(put, job.arrays[0] + at, job.operation == COPY ? first : second);
            dma_wait(&reply, 1);
        }
    }
}
