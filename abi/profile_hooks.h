/* The interface between the timed body of slave code and the timing model. The code adds its costs to its
 * core's meter, which the runtime moves to the core's clock. It also counts how often each superblock runs,
 * as gcov does, and a table from the compiler gives the cost of one run on each source line. */
#ifndef SWEMU_ABI_PROFILE_HOOKS_H
#define SWEMU_ABI_PROFILE_HOOKS_H

#include <stdint.h>

#pragma GCC visibility push(default)

/* Costs that are not on the clock yet. The code updates the first three before each call of the runtime. */
struct swemu_meter {
    uint64_t ticks;
    uint64_t loads; /* from main memory */
    uint64_t stores;
    uintptr_t ldm_start; /* any address outside this range is main memory */
    uintptr_t ldm_bytes;
};
extern _Thread_local struct swemu_meter swemu_meter;

/* What each increment of one counter costs on one source line. */
struct swemu_cost {
    const char *file;
    const char *variable; /* of its loads and stores; NULL if that is not known */
    uint32_t line;
    uint32_t counter;
    uint32_t ticks;
    uint32_t flops;
    uint32_t scalar_flops;
    uint32_t loads;
    uint32_t stores;
    uint32_t bytes; /* of those loads and stores */
    uint32_t divisions;
    uint32_t divide_ticks; /* their part of the ticks */
};

/* A function's table of costs. */
struct swemu_costs {
    const struct swemu_cost *rows;
    uint32_t row_count;
    uint32_t counter_count;
    void *counters; /* the runtime's own; NULL at first */
};

/* On entry to a function: returns its counters for the running kernel. */
uint64_t *swemu_timed_enter(struct swemu_costs *costs);

/* Before a load that may end a wait, and before a store that may end another core's. */
void swemu_timed_load(const volatile void *word);
void swemu_timed_store(const volatile void *word);

#pragma GCC visibility pop

#endif
