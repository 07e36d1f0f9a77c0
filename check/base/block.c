#include "check/base/block.h"

#include "check/base/master_stack.h"
#include "check/base/storage.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;

/* Blocks that overlap count as equal. */
static int compare(const void *left, const void *right)
{
    const struct memory_block *one = left;
    const struct memory_block *other = right;
    return (one->address >= other->address + other->bytes) - (other->address >= one->address + one->bytes);
}

static struct memory_block *find(const char *address, size_t bytes)
{
    struct memory_block **node =
        tfind(&(struct memory_block){.address = address, .bytes = bytes}, &tree, compare);
    return node ? *node : NULL;
}

static void remove_overlapping(const char *address, size_t bytes)
{
    for (struct memory_block *block; (block = find(address, bytes));) {
        tdelete(block, &tree, compare);
        free(block);
        block_note_change();
    }
}

/* Reads the word before a heap block, where glibc keeps its size. The lowest bit is the state of its
 * neighbour, and is left out. The word's page may be unmapped by now, or always under another allocator. */
__attribute__((no_sanitize("address"))) static size_t header_of(const char *address, bool surely_allocated)
{
    const size_t *header = (const size_t *)address - 1;
    uintptr_t page_bytes = sysconf(_SC_PAGESIZE);
    unsigned char resident;
    if ((uintptr_t)address % page_bytes == 0 ||
        (!surely_allocated && mincore((void *)((uintptr_t)header & -page_bytes), 1, &resident) != 0)) {
        return 0;
    }
    return *header | 1;
}

void block_add(const char *address, size_t bytes, site_t site)
{
    struct memory_block *block = storage_zeroed(sizeof *block);
    *block = (struct memory_block){
        .address = address, .bytes = bytes, .site = site, .header = header_of(address, true)};
    pthread_mutex_lock(&lock);
    remove_overlapping(address, bytes);
    if (!tsearch(block, &tree, compare)) {
        free(block);
    }
    pthread_mutex_unlock(&lock);
}

struct memory_block block_remove(const char *address)
{
    pthread_mutex_lock(&lock);
    const struct memory_block *block = find(address, 1);
    struct memory_block removed =
        block && block->address == address && block_is_current(block) ? *block : (struct memory_block){0};
    remove_overlapping(address, 1);
    pthread_mutex_unlock(&lock);
    return removed;
}

bool block_at(const char *address, struct memory_block *block)
{
    pthread_mutex_lock(&lock);
    const struct memory_block *found = find(address, 1);
    if (found) {
        *block = *found;
    }
    pthread_mutex_unlock(&lock);
    struct symbol symbol;
    if (!found && symbol_at(address, &symbol) && symbol.bytes) {
        *block = (struct memory_block){.address = symbol.address, .bytes = symbol.bytes, .name = symbol.name};
        return true;
    }
    return found || master_stack_live_at(address, block);
}

bool block_is_current(const struct memory_block *block)
{
    return block->name || block->variable || header_of(block->address, false) == block->header;
}

const struct memory_block *block_cached_at(struct block_cache *cache, const char *address)
{
    unsigned now = atomic_load_explicit(&block_generation, memory_order_relaxed);
    if (cache->generation != now) {
        cache->generation = now;
        cache->count = 0;
    }
    for (unsigned i = 0; i < BLOCKS_CACHED && i < cache->count; i++) {
        if (block_holds(&cache->blocks[i], address)) {
            return &cache->blocks[i];
        }
    }
    struct memory_block found;
    if (!block_at(address, &found)) {
        return NULL;
    }
    /* The master's locals come and go without a new generation, so they are not kept. */
    if (found.variable) {
        cache->local = found;
        return &cache->local;
    }
    struct memory_block *block = &cache->blocks[cache->count % BLOCKS_CACHED];
    *block = found;
    cache->count++;
    return block;
}
