/* The interface between timed bodies and the timing model. The code adds its costs to its thread's meter,
 * which the runtime moves to a clock. Slave code also counts how often each superblock runs, as gcov does,
 * and a table from the compiler gives the cost of one run on each source line. */
#ifndef SWEMU_ABI_PROFILE_HOOKS_H
#define SWEMU_ABI_PROFILE_HOOKS_H

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

/* A put or a get of a register message, which the code logs just after it. */
struct swemu_logged_message {
    uint64_t ticks; /* on the meter */
    /* The address of a counter of this operation's own, in which the runtime keeps its site. Its lowest bit
     * is the direction, and SWEMU_LOGGED_PUT may be added. */
    uintptr_t operation;
};
enum {
    SWEMU_LOGGED_PUT = 2
};

/* A map from host addresses to the lines of a core's data cache, so that a hit needs no call. An address's
 * entry has the index (address >> SWEMU_MAP_LINE_BITS) % SWEMU_MAP_ENTRIES. A load hits if the two agree in
 * all bits above SWEMU_MAP_CLEAN. That bit is inverted until the line is dirty, so a store must agree in it
 * too. The bits below it are the offset from the map of the line's time of last use. A hit adds 1 to
 * `accesses`, stores the sum at that offset, and counts as SWEMU_OUTCOME_MEMORY. */
enum {
    SWEMU_MAP_LINE_BITS = 7,
    SWEMU_MAP_ENTRIES = 1 << 12,
    SWEMU_MAP_CLEAN = 1 << 16,
};
struct swemu_cache_map {
    _Atomic uint64_t entries[SWEMU_MAP_ENTRIES];
    uint64_t accesses; /* all that have gone through the cache */
};

/* Costs that are not on the clock yet. The code updates the first three before each call of the runtime. */
struct swemu_meter {
    uint64_t ticks;
    uint64_t loads; /* from main memory */
    uint64_t stores;
    uintptr_t ldm_start; /* any address outside this range is main memory */
    uintptr_t ldm_bytes;
    uint64_t misses; /* the runtime adds these three, on a chip with a data cache */
    uint64_t write_backs;
    uint64_t remote_ticks;
    struct swemu_logged_message *next_logged; /* the runtime leaves room for whole windows of messages */
    struct swemu_cache_map *cache_map;        /* valid after swemu_timed_enter */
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

/* On either side: before a load that may end a wait, and before a store that may end another core's. */
void swemu_timed_load(const volatile void *word);
void swemu_timed_store(const volatile void *word);

/* On a chip with a data cache, only the runtime knows what an access outside the core's LDM costs. So the
 * code calls these in place of counting, and a row with loads or stores has a counter for each outcome. */
enum swemu_outcome {
    SWEMU_OUTCOME_MEMORY,   /* any access of main memory; each of the next three is one of those too */
    SWEMU_OUTCOME_UNCACHED, /* it bypassed the cache */
    SWEMU_OUTCOME_MISS,
    SWEMU_OUTCOME_DIRTIED, /* the first store to a line, which must now be written back */
    SWEMU_OUTCOME_REMOTE,  /* an access of shared LDM, or of another core's */
    SWEMU_OUTCOME_COUNT,
};

/* The code passes both addresses as integers, so that they are not translated as LDM addresses would be. */
void swemu_timed_access(uintptr_t address, uint64_t *counters, int stores);
void swemu_timed_block(uintptr_t address, size_t bytes, uint64_t *counters, int stores);

/* For an access that the code has already looked for in the map. */
void swemu_timed_unmapped_load(uintptr_t address, uint64_t *counters);
void swemu_timed_unmapped_store(uintptr_t address, uint64_t *counters);

/* ---- Master code. Its objects serve both chips, so it counts in sixteenths of the master's own cycle. ----
 */

struct swemu_master_meter {
    uint64_t ticks;
};
extern _Thread_local struct swemu_master_meter swemu_master_meter;

/* Around the body of a function that code without a timed body may call. Pass on what the first returns. */
int swemu_master_enter(const void *function);
void swemu_master_leave(int caller_is_untimed);

/* Around a call that may lead to code without a timed body. A landing pad calls the second too. */
void swemu_master_call(const void *function);
void swemu_master_return(void);

/* These add the time of cache misses to the meter. */
void swemu_master_load(const void *address);
void swemu_master_store(const void *address);
void swemu_master_block(const void *address, size_t bytes, int stores);

/* ---- The heap. master/alignment calls the first for each block, and master code the second. ---- */

void swemu_timed_allocated(const void *block, size_t bytes);
void swemu_timed_freed(const void *block);

#pragma GCC visibility pop

#endif
