/* Finds the object of main memory that holds an address: a variable, from the symbol table; a heap
 * block that instrumented code has allocated, from a search tree; or a local of the master. Any thread may
 * call these. */
#ifndef SWEMU_CHECK_BASE_BLOCK_H
#define SWEMU_CHECK_BASE_BLOCK_H

#include "check/base/memory_block.h"

enum {
    BLOCKS_CACHED = 8,
};

void block_add(const char *address, size_t bytes, site_t site);

/* Returns the block, which has 0 bytes if none was known to start there. */
struct memory_block block_remove(const char *address);

bool block_at(const char *address, struct memory_block *block);

/* False if uninstrumented code seems to have freed the block, whose bytes may be part of another by
 * now. */
bool block_is_current(const struct memory_block *block);

/* The blocks that one core has looked up last. Removing any block empties every cache. */
struct block_cache {
    struct memory_block blocks[BLOCKS_CACHED];
    struct memory_block local;
    unsigned count;
    unsigned generation;
};

/* Like block_at. The result is good until the next call. */
const struct memory_block *block_cached_at(struct block_cache *cache, const char *address);

#endif
