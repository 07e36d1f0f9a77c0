#include "abi/hooks.h"
#include "chip/chip.h"
#include "master/alignment/alignment.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALL_BYTES = 1024, /* below this, malloc is much quicker than posix_memalign */
    LAZY_BYTES = 1 << 20,
};

void *wrap_malloc(size_t bytes) WRAPS(malloc);
void *wrap_calloc(size_t count, size_t each_bytes) WRAPS(calloc);
void *wrap_realloc(void *old, size_t bytes) WRAPS(realloc);
void *original_malloc(size_t bytes) ORIGINAL(malloc);
void *original_calloc(size_t count, size_t each_bytes) ORIGINAL(calloc);
void *original_realloc(void *old, size_t bytes) ORIGINAL(realloc);

static size_t alignment_for(size_t bytes)
{
    size_t alignment = _Alignof(max_align_t);
    while (alignment < bytes && alignment < CHIP_MOST_LINE_BYTES) {
        alignment *= 2;
    }
    return alignment;
}

/* posix_memalign cannot reuse the hole that its own last block left, so by itself it makes a heap grow
 * without end. malloc can; and with its header the block is a whole number of units, so the next hole is
 * aligned too. */
static void *allocate_aligned(size_t alignment, size_t bytes)
{
    bytes = (bytes + sizeof(size_t) + alignment - 1) / alignment * alignment - sizeof(size_t);
    void *block = original_malloc(bytes);
    if ((uintptr_t)block % alignment == 0) {
        return block;
    }
    free(block);
    return posix_memalign(&block, alignment, bytes) == 0 ? block : NULL;
}

void *swemu_aligned_block(size_t bytes)
{
    if (bytes > PTRDIFF_MAX) {
        return NULL;
    }
    if (swemu_body == SWEMU_BODY_TIMED) {
        return allocate_aligned(alignment_for(bytes), bytes);
    }
    return bytes < SMALL_BYTES ? NULL : allocate_aligned(CHIP_MOST_VECTOR_BYTES, bytes);
}

void *wrap_malloc(size_t bytes)
{
    void *block = swemu_aligned_block(bytes);
    return block ? block : original_malloc(bytes);
}

/* Like calloc's own, a large block takes no memory until it is used. */
static void *clear(char *block, size_t bytes)
{
    size_t page_bytes = (size_t)getpagesize();
    size_t head = -(uintptr_t)block % page_bytes;
    size_t tail = ((uintptr_t)block + bytes) % page_bytes;
    if (bytes < LAZY_BYTES || madvise(block + head, bytes - head - tail, MADV_DONTNEED) != 0) {
        return memset(block, 0, bytes);
    }
    memset(block + bytes - tail, 0, tail);
    return memset(block, 0, head);
}

void *wrap_calloc(size_t count, size_t each_bytes)
{
    size_t bytes;
    void *block = __builtin_mul_overflow(count, each_bytes, &bytes) ? NULL : swemu_aligned_block(bytes);
    return block ? clear(block, bytes) : original_calloc(count, each_bytes);
}

void *wrap_realloc(void *old, size_t bytes)
{
    void *moved = original_realloc(old, bytes);
    if (swemu_body != SWEMU_BODY_TIMED || (uintptr_t)moved % alignment_for(bytes) == 0) {
        return moved;
    }
    void *block = swemu_aligned_block(bytes);
    if (!block) {
        return moved;
    }
    memcpy(block, moved, bytes);
    free(moved);
    return block;
}
