/* The SW26010-Pro's calls in the native builds, on top of slave.h. A transfer has finished when it returns.
 */
#ifndef SWEMU_BENCH_NATIVE_CRTS_H
#define SWEMU_BENCH_NATIVE_CRTS_H

#include "slave.h"

typedef volatile int crts_rply_t;

#define CRTS_tid _MYID
#define CRTS_rid (_MYID / 8)
#define CRTS_cid (_MYID % 8)
#define CRTS_dma_iget(ldm, memory, bytes, reply) native_copy(ldm, 0, memory, 0, bytes, 0, reply)
#define CRTS_dma_iput(memory, ldm, bytes, reply) native_copy(memory, 0, ldm, 0, bytes, 0, reply)
#define CRTS_dma_get_stride(ldm, memory, bytes, block, gap) \
    native_copy(ldm, 0, memory, gap, bytes, block, &(int){0})
#define CRTS_dma_put_stride(memory, ldm, bytes, block, gap) \
    native_copy(memory, gap, ldm, 0, bytes, block, &(int){0})
#define CRTS_dma_wait_value(reply, count) ((void)0)

#endif
