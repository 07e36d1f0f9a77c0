#include "check/base/quarantine.h"

#include <pthread.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    BLOCKS_KEPT = 128,
    MOST_BYTES = 1 << 29,    /* of address space, for the newest block */
    OLDER_BYTES = 32 << 20,  /* and for all the others */
    LARGE_BYTES = 256 << 10, /* such a block gives its pages back at once */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct memory_block blocks[BLOCKS_KEPT];
static deallocator *deallocators[BLOCKS_KEPT];
static size_t next;
static size_t held_bytes;

static void release_at(size_t index)
{
    if (blocks[index].bytes) {
        deallocators[index]((void *)blocks[index].address);
        held_bytes -= blocks[index].bytes;
        blocks[index] = (struct memory_block){0};
    }
}

bool quarantine_add(const struct memory_block *block, deallocator *release)
{
    if (block->bytes > MOST_BYTES) {
        return false;
    }
    if (block->bytes >= LARGE_BYTES) {
        uintptr_t page_bytes = sysconf(_SC_PAGESIZE);
        uintptr_t start = ((uintptr_t)block->address + page_bytes) & -page_bytes;
        madvise((void *)start, (((uintptr_t)block->address + block->bytes) & -page_bytes) - start,
                MADV_DONTNEED);
    }
    pthread_mutex_lock(&lock);
    for (size_t age = 0; age == 0 || held_bytes > OLDER_BYTES; age++) {
        release_at((next + age) % BLOCKS_KEPT);
    }
    held_bytes += block->bytes;
    blocks[next] = *block;
    deallocators[next] = release;
    next = (next + 1) % BLOCKS_KEPT;
    pthread_mutex_unlock(&lock);
    block_note_change();
    return true;
}

void quarantine_release(const char *address)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < BLOCKS_KEPT; i++) {
        if (blocks[i].address == address) {
            release_at(i);
        }
    }
    pthread_mutex_unlock(&lock);
}

bool quarantine_at(const char *address, struct memory_block *block, struct address_range *gap)
{
    pthread_mutex_lock(&lock);
    const struct memory_block *found = block_search(blocks, BLOCKS_KEPT, address, gap);
    if (found) {
        *block = *found;
    }
    pthread_mutex_unlock(&lock);
    return found;
}
