/* All that depends on the host's processor. A context is a stack and a thread pointer, so code that is
 * switched to keeps its own thread-local storage on whichever thread runs it. */
#ifndef SWEMU_ENGINE_HOST_HOST_H
#define SWEMU_ENGINE_HOST_HOST_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/auxv.h>
#include <ucontext.h>

struct context {
    _Atomic(void *) stack; /* NULL while it runs; set, with release order, once it can be resumed */
    void *thread_pointer;
};

void context_switch(struct context *from, void *stack, void *thread_pointer);

/* Returns a stack on which context_switch calls `entry`, which must not return. */
void *context_make(void *stack_top, void (*entry)(void));

/* A run of registers in a signal's context. */
struct register_bank {
    const void *start;
    size_t bytes;
};

enum {
    HOST_REGISTER_BANKS = 2 /* the integers with the program counter, and the vectors */
};

#if defined(__x86_64__)

#include <cpuid.h>

/* A function so marked uses 32-byte vectors, and may be called if host_is_wide says so. */
#define HOST_WIDE __attribute__((target("avx2")))

static inline bool host_is_wide(void)
{
    return __builtin_cpu_supports("avx2");
}

/* Valgrind clears this bit, as do old kernels. */
static inline bool host_can_switch(void)
{
    const unsigned long has_fsgsbase = 2;
    return getauxval(AT_HWCAP2) & has_fsgsbase;
}

static inline void host_pause(void)
{
    __builtin_ia32_pause();
}

static inline uint64_t host_ticks(void)
{
    return __builtin_ia32_rdtsc();
}

/* Whether host_ticks keeps one rate through changes of speed and sleep. */
static inline bool host_ticks_are_steady(void)
{
    const unsigned power_leaf = 0x80000007;
    const unsigned is_invariant = 1U << 8;
    unsigned unused;
    unsigned features;
    return __get_cpuid(power_leaf, &unused, &unused, &unused, &features) && features & is_invariant;
}

static inline char *host_program_counter(const ucontext_t *state)
{
    return (char *)state->uc_mcontext.gregs[REG_RIP];
}

/* Right only before a function's first instruction. */
static inline char *host_return_address(const ucontext_t *state)
{
    return *(char **)state->uc_mcontext.gregs[REG_RSP];
}

static inline void host_registers(const ucontext_t *state, struct register_bank banks[HOST_REGISTER_BANKS])
{
    const mcontext_t *saved = &state->uc_mcontext;
    banks[0] = (struct register_bank){saved->gregs, (REG_RIP + 1) * sizeof(greg_t)};
    banks[1] = (struct register_bank){saved->fpregs->_xmm, sizeof saved->fpregs->_xmm};
}

#elif defined(__aarch64__)

#include <signal.h>

#define HOST_WIDE

static inline bool host_is_wide(void)
{
    return true;
}

static inline bool host_can_switch(void)
{
    return true;
}

static inline void host_pause(void)
{
    __asm__ volatile("yield");
}

static inline uint64_t host_ticks(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

static inline bool host_ticks_are_steady(void)
{
    return true;
}

static inline char *host_program_counter(const ucontext_t *state)
{
    return (char *)state->uc_mcontext.pc;
}

static inline char *host_return_address(const ucontext_t *state)
{
    return (char *)state->uc_mcontext.regs[30];
}

static inline void host_registers(const ucontext_t *state, struct register_bank banks[HOST_REGISTER_BANKS])
{
    const mcontext_t *saved = &state->uc_mcontext;
    const struct fpsimd_context *vectors = (const void *)saved->__reserved; /* Linux puts this record first */
    banks[0] = (struct register_bank){saved->regs, offsetof(mcontext_t, pstate) - offsetof(mcontext_t, regs)};
    banks[1] = (struct register_bank){vectors->vregs, sizeof vectors->vregs};
}

#endif

#endif
