/* What a profiled process leaves for swemu: one JSON file in SWEMU_RESULTS. Times are in ticks, and each
 * character of a string stands for one byte, since paths need not be UTF-8. */
#ifndef SWEMU_ABI_PROFILE_RECORD_H
#define SWEMU_ABI_PROFILE_RECORD_H

#define RECORD_VERSION 2
#define RECORD_SUFFIX ".profile"

/* What a core can spend time on. */
enum state {
    STATE_COMPUTE,
    STATE_DMA,
    STATE_DIRECT,
    STATE_SYNC,
    STATE_COUNT,
};

/* What is counted for each line, as X(identifier, name, whether it is a time). The states come first. */
#define COUNTS(X)                                                                                \
    X(COMPUTE, "compute", true)                                                                  \
    X(DMA, "dma_wait", true)                                                                     \
    X(DIRECT, "direct", true)                                                                    \
    X(SYNC, "sync", true)                                                                        \
    X(CONTROLLER, "controller", true)      /* the memory controller's time for its transfers, */ \
    X(ALIGNED, "controller_aligned", true) /* if every block began on a line, */                 \
    X(BULK, "controller_bulk", true)       /* and if they moved only whole lines */              \
    X(FLOPS, "flops", false)                                                                     \
    X(SCALAR_FLOPS, "scalar_flops", false)                                                       \
    X(LOADS, "direct_loads", false)                                                              \
    X(STORES, "direct_stores", false)                                                            \
    X(DIRECT_BYTES, "direct_bytes", false)                                                       \
    X(GETS, "dma_gets", false)                                                                   \
    X(PUTS, "dma_puts", false)                                                                   \
    X(GET_BYTES, "dma_get_bytes", false)                                                         \
    X(PUT_BYTES, "dma_put_bytes", false)                                                         \
    X(BLOCKS, "dma_blocks", false)                                                               \
    X(MESSAGES, "messages", false)                                                               \
    X(BARRIERS, "barriers", false)                                                               \
    X(ATOMICS, "atomics", false)

enum count {
#define COUNT_ID(id, ...) COUNT_##id,
    COUNTS(COUNT_ID)
#undef COUNT_ID
    COUNT_KINDS
};

/* What is summed over a kernel's calls, in the same form. */
#define TOTALS(X)                                                                           \
    X(CALLS, "calls", false)                                                                \
    X(TIME, "time", true)                                                                   \
    X(LAUNCH, "launch", true)       /* the part of that for spawn and join */               \
    X(CORE_TIME, "core_time", true) /* the rest, times the cores that took part */          \
    X(BUSIEST, "busiest", true)     /* the compute and direct time of the core with most */ \
    X(MEAN_WORK, "mean_work", true) /* and of the average core */                           \
    X(CORE_CALLS, "core_calls", false)                                                      \
    X(UNJOINED, "unjoined", false)                                                          \
    X(UNORDERED, "unordered", false) /* calls in which the model could not choose the next core */

enum total {
#define TOTAL_ID(id, ...) TOTAL_##id,
    TOTALS(TOTAL_ID)
#undef TOTAL_ID
    TOTAL_KINDS
};

/* The bounds of a record. */
enum {
    LISTED_CALLS = 2000,    /* of a process */
    TIMELINE_KERNELS = 16,  /* of a process; each keeps its slowest call */
    EXACT_SPANS = 256,      /* of a core in that call */
    COARSE_SPANS = 256,     /* for all that follows them */
    LISTED_TRANSFERS = 128, /* likewise of a core */
};

#endif
