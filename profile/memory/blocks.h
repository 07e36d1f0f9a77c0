/* The table of blocks behind lines.h, for a caller that must look a line up without a call. Only lines.c
 * changes it. */
#ifndef SWEMU_PROFILE_MEMORY_BLOCKS_H
#define SWEMU_PROFILE_MEMORY_BLOCKS_H

#include "engine/host/lock.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    NUMBERED_LINE_BYTES = 128,
    ADDRESS_BITS = 48,
    CHUNK_LINES = 1 << 11,
    REGION_CHUNKS = 1 << 12,
    REGION_LINES = CHUNK_LINES * REGION_CHUNKS,
    REGIONS = (1L << ADDRESS_BITS) / NUMBERED_LINE_BYTES / REGION_LINES,
};

/* The heap's small blocks share lines in a way that varies, so the caches take them always to hit. */
#define LINE_UNNUMBERED UINT64_C(0)

/* A "host line" is an address divided by the size of a line. */
struct block {
    uintptr_t first_host_line;
    uintptr_t lines;
    _Atomic uint64_t first_number; /* LINE_UNNUMBERED until it is touched */
    bool is_allocation;
    atomic_bool is_uncached;
    struct block *next_spare;
};

/* A table of three levels leads from a host line to its block. Inside a large block, two are enough. */
struct chunk {
    _Atomic(struct block *) whole;
    _Atomic(_Atomic(struct block *) *) each; /* if it is not NULL, it overrides `whole` */
};
extern _Atomic(struct chunk *) *line_regions;

static inline struct block *block_at(uintptr_t host_line)
{
    const struct chunk *chunks =
        atomic_load_explicit(&line_regions[host_line / REGION_LINES % REGIONS], memory_order_acquire);
    if (!chunks) {
        return NULL;
    }
    const struct chunk *chunk = &chunks[host_line / CHUNK_LINES % REGION_CHUNKS];
    _Atomic(struct block *) *each = atomic_load_explicit(&chunk->each, memory_order_acquire);
    return atomic_load_explicit(each ? &each[host_line % CHUNK_LINES] : &chunk->whole, memory_order_acquire);
}

/* LINE_UNNUMBERED if the block has not been touched yet. */
static inline uint64_t block_number_of(const struct block *block, uintptr_t host_line)
{
    uint64_t first = LOAD_RELAXED(block->first_number);
    return first == LINE_UNNUMBERED ? LINE_UNNUMBERED : first + host_line - block->first_host_line;
}

#endif
