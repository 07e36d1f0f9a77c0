/* The machine's heap is one mapped segment, so a transfer that reads a halo from beyond either end of an
 * array does no harm there. glibc would give each large block a mapping of its own. */
#include <malloc.h>
#include <stdlib.h>

enum {
    MARGIN_BYTES = 1 << 20,
    TRIM_BYTES = 64 << 20,
};

static void *volatile lower_margin;

__attribute__((constructor)) static void surround_heap(void)
{
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TOP_PAD, MARGIN_BYTES);
    mallopt(M_TRIM_THRESHOLD, TRIM_BYTES);
    lower_margin = malloc(MARGIN_BYTES);
}
