/* DMA through descriptors, which a program fills once and issues many times. The low 128 bits have the
 * hardware's layout. The hardware keeps 16 bits of the reply address, so the whole address follows them. */
#ifndef SWEMU_DMA_H
#define SWEMU_DMA_H

#include "slave.h"

#ifdef __SWEMU__
#include "simd.h"
typedef intv8 dma_desc;
#define SWEMU_DMA_INLINE static __inline__ __attribute__((always_inline, nodebug, unused))
#else
typedef int dma_desc __attribute__((vector_size(32)));
#define SWEMU_DMA_INLINE static __inline__ __attribute__((always_inline, unused))
#endif

typedef union dma_desc_u {
    dma_desc dma_v;
    struct {
        unsigned dma_size : 24, : 8;
        unsigned stride_bsize : 20, : 4, dma_op : 4, dma_mode : 4;
        unsigned reply_addr : 16, : 8, bcast_mask : 8;
        int stride_length;
    } packed;
} dma_desc_u;

#pragma GCC visibility push(default)
void swemu_dma(uint64_t, uint64_t, uintptr_t, uintptr_t, uintptr_t);
void swemu_dma_at_once(uint64_t, uint64_t, uintptr_t, uintptr_t, uintptr_t);
#pragma GCC visibility pop

/* The setters see a descriptor as four longs, in which no field straddles two. */
typedef uint64_t swemu_dma_lanes __attribute__((vector_size(32), aligned(1), may_alias));

SWEMU_DMA_INLINE void swemu_dma_set(const volatile void *__desc, int __bit, int __width, uint64_t __value)
{
    swemu_dma_lanes *__lanes = (swemu_dma_lanes *)__desc;
    uint64_t __field = ~(uint64_t)0 >> (64 - __width) << __bit % 64;
    (*__lanes)[__bit / 64] = ((*__lanes)[__bit / 64] & ~__field) | (__value << __bit % 64 & __field);
}

SWEMU_DMA_INLINE void swemu_dma_set_reply(const volatile void *__desc, uintptr_t __reply)
{
    swemu_dma_set(__desc, 64, 16, __reply);
    swemu_dma_set(__desc, 128, 64, __reply);
}

#define dma_set_size(desc, bytes) swemu_dma_set(desc, 0, 24, (int64_t)(bytes))
#define dma_set_bsize(desc, bytes) swemu_dma_set(desc, 32, 20, (int64_t)(bytes))
#define dma_set_op(desc, op) swemu_dma_set(desc, 56, 4, op)
#define dma_set_mode(desc, mode) swemu_dma_set(desc, 60, 4, mode)
#define dma_set_reply(desc, reply) swemu_dma_set_reply(desc, (uintptr_t)(reply))
#define dma_set_mask(desc, rows) swemu_dma_set(desc, 88, 8, rows)
#define dma_set_stepsize(desc, bytes) swemu_dma_set(desc, 96, 32, (int64_t)(bytes))

SWEMU_DMA_INLINE void dma_descriptor_init(const volatile void *__desc, const volatile void *__reply)
{
    swemu_dma_lanes __zero = {0};
    *(swemu_dma_lanes *)__desc = __zero;
    dma_set_size(__desc, 256);
    dma_set_op(__desc, DMA_GET);
    dma_set_reply(__desc, __reply);
}

#ifdef __SWEMU__
#define SWEMU_DMA_ISSUE swemu_dma
#else
#define SWEMU_DMA_ISSUE swemu_dma_at_once
#endif

/* The address in main memory comes first, for a put too. */
#define dma(desc, memory, ldm)                                                                      \
    __extension__({                                                                                 \
        __typeof__(desc) __copy = (desc);                                                           \
        swemu_dma_lanes __lanes = *(swemu_dma_lanes *)&__copy;                                      \
        SWEMU_DMA_ISSUE(__lanes[0], __lanes[1], __lanes[2], (uintptr_t)(memory), (uintptr_t)(ldm)); \
    })

/* Waits for the reply word to equal the count, and leaves it so. */
#define dma_wait(reply, count)                          \
    __extension__({                                     \
        volatile int *__word = (volatile int *)(reply); \
        int __wanted = (count);                         \
        while (*__word != __wanted) {                   \
        }                                               \
    })

#endif
