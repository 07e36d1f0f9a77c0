/* The objects of main memory: the program's variables, and the blocks that its observed code has allocated.
 * Any thread may call these. */
#ifndef SWEMU_CHECK_BASE_BLOCK_H
#define SWEMU_CHECK_BASE_BLOCK_H

#include "engine/host/site.h"

enum {
    BLOCKS_CACHED = 8,
};

struct memory_block {
    const char *address;
    size_t bytes;
    const char *name; /* NULL if it was allocated */
    site_t site;      /* ...here */
    size_t header;    /* the allocator's word before it */
};

void block_add(const char *address, size_t bytes, site_t site);

/* Returns the bytes that the block had, or 0. */
size_t block_remove(const char *address);

bool block_at(const char *address, struct memory_block *block);

/* Unobserved code may have freed a block, and its bytes may be part of another by now. */
bool block_is_current(const struct memory_block *block);

/* The blocks that one core has lately asked for. */
struct block_cache {
    struct memory_block blocks[BLOCKS_CACHED];
    unsigned count;
    unsigned generation;
};

/* Like block_at. The result is good until the next call. */
const struct memory_block *block_cached_at(struct block_cache *cache, const char *address);

#endif
