/* A slave's calls in the native builds: a transfer is memcpy, written in line. */
#ifndef SWEMU_BENCH_NATIVE_SLAVE_H
#define SWEMU_BENCH_NATIVE_SLAVE_H

#include <string.h>

#define __thread_local __thread __attribute__((aligned(64)))
#define athread_get_id(core) _MYID
#define athread_syn(scope, mask) native_barrier()
#define athread_get(mode, memory, ldm, bytes, reply, mask, gap, block) \
    native_copy(ldm, 0, memory, gap, bytes, block, reply)
#define athread_put(mode, ldm, memory, bytes, reply, gap, block) \
    native_copy(memory, gap, ldm, 0, bytes, block, reply)

extern __thread int _MYID;

void native_barrier(void);

static inline void native_copy(void *to, int to_gap, const void *from, int from_gap, int bytes, int block,
                               volatile void *reply)
{
    block = block ? block : bytes;
    for (long i = 0; i < bytes / block; i++) {
        memcpy((char *)to + i * (block + to_gap), (const char *)from + i * (block + from_gap), block);
    }
    ++*(volatile int *)reply;
}

#endif
