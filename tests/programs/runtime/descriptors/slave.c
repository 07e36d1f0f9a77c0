/* A strided descriptor, a half-set one issued by the instruction, and a broadcast into a local. */
#include "slave.h"
#include "dma.h"

extern int matrix[64][64], result[64][64], offset[1];

void transpose(void)
{
    int column[64], added[1], i;
    volatile int reply = 0;
    dma_desc get = 0, put;

    athread_syn(ARRAY_SCOPE, 0xffff);
    if (_MYID == 9) {
        athread_get(BCAST_MODE, offset, added, 4, &reply, 0xff, 0, 0);
        dma_wait(&reply, 1);
        reply = 0;
    }
    athread_syn(ARRAY_SCOPE, 0xffff);

    dma_set_op(&get, DMA_GET);
    dma_set_mode(&get, PE_MODE);
    dma_set_reply(&get, &reply);
    dma_set_size(&get, sizeof column);
    dma_set_bsize(&get, 4);
    dma_set_stepsize(&get, 63 * 4);
    dma(get, (long)&matrix[0][_MYID], (long)column);
    dma_wait(&reply, 1);
    for (i = 0; i < 64; i++) column[i] += added[0];

    dma_set_op(&put, DMA_PUT);
    dma_set_reply(&put, &reply);
    dma_set_size(&put, sizeof column);
    asm volatile("dma %0, %1, %2" : : "r"(put), "r"(result[_MYID]), "r"(column) : "memory");
    dma_wait(&reply, 2);
}
