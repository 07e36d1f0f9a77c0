#include "engine/hooks.h"
#include "profile/alignment/alignment.h"
#include "profile/constants.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LAZY_BYTES = 1 << 20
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
    while (alignment < bytes && alignment < LINE_BYTES) {
        alignment *= 2;
    }
    return alignment;
}

void *swemu_aligned_block(size_t bytes)
{
    void *block;
    return swemu_body == SWEMU_BODY_TIMED && posix_memalign(&block, alignment_for(bytes), bytes) == 0 ? block
                                                                                                      : NULL;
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
