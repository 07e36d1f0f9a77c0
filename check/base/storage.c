#include "check/base/storage.h"

#include "check/base/gaps.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void *required(void *memory, size_t bytes)
{
    if (!memory || memory == MAP_FAILED) {
        gaps_note(GAP_NO_MEMORY);
        fflush(NULL);
        fprintf(stderr, "swemu: error: the checker cannot get %zu more bytes of memory (is ulimit -v set?)\n",
                bytes);
        _exit(1);
    }
    return memory;
}

void *storage_zeroed(size_t bytes)
{
    return required(calloc(1, bytes), bytes);
}

void *storage_reserve(size_t bytes)
{
    return required(
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0), bytes);
}

void *storage_grow(void *array, size_t *capacity, size_t index, size_t element_bytes)
{
    if (index < *capacity) {
        return array;
    }
    *capacity = *capacity ? 2 * *capacity : 8;
    return required(realloc(array, *capacity * element_bytes), *capacity * element_bytes);
}
