/* Whether the host's floating-point unit takes denormal numbers for zero, in the running thread or core. */
#ifndef SWEMU_ENGINE_HOST_DENORMALS_H
#define SWEMU_ENGINE_HOST_DENORMALS_H

#include "engine/host/fpu.h"

#include <stdbool.h>

#if defined(__x86_64__)
#define FPU_CONTROL(state) ((state).mxcsr)
#define FPU_FLUSH_BITS 0x8040U /* FTZ and DAZ */
#elif defined(__aarch64__)
#define FPU_CONTROL(state) ((state).fpcr)
#define FPU_FLUSH_BITS (UINT64_C(1) << 24) /* FZ */
#endif

static inline bool denormals_are_flushed(void)
{
    return (FPU_CONTROL(fpu_save()) & FPU_FLUSH_BITS) != 0;
}

static inline void denormals_set_flushed(bool flushed)
{
    struct fpu_state state = fpu_save();
    FPU_CONTROL(state) = (FPU_CONTROL(state) & ~FPU_FLUSH_BITS) | (flushed ? FPU_FLUSH_BITS : 0);
    fpu_restore(state);
}

#endif
