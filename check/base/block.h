/* Finds the object of main memory that holds an address: a variable, from the symbol table, or a heap
 * block that instrumented code has allocated, from a search tree. Any thread may call these. */
#ifndef SWEMU_CHECK_BASE_BLOCK_H
#define SWEMU_CHECK_BASE_BLOCK_H

#include "engine/host/site.h"

enum {
    BLOCKS_CACHED = 8,
};

struct memory_block {
    const char *address;
    size_t bytes;
    const char *name; /* of a variable; NULL for a heap block */
    site_t site;      /* where a heap block was allocated */
    size_t header;    /* the allocator's word before it, for block_is_current */
};

void block_add(const char *address, size_t bytes, site_t site);

/* Returns the bytes that the block had, or 0. */
size_t block_remove(const char *address);

bool block_at(const char *address, struct memory_block *block);

/* False if uninstrumented code seems to have freed the block, whose bytes may be part of another by
 * now. */
bool block_is_current(const struct memory_block *block);

/* The blocks that one core has looked up last. Removing any block empties every cache. */
struct block_cache {
    struct memory_block blocks[BLOCKS_CACHED];
    unsigned count;
    unsigned generation;
};

/* Like block_at. The result is good until the next call. */
const struct memory_block *block_cached_at(struct block_cache *cache, const char *address);

#endif
