/* What the SW26010-Pro's kernels share: their entry, and the blocks of the two matrix products. */
#ifndef SWEMU_BENCH_PRO_KERNEL_H
#define SWEMU_BENCH_PRO_KERNEL_H

#include "../../job.h"

#include <crts.h>
#include <simd.h>

enum {
    BLOCK = 64,
    VECTORS = BLOCK * sizeof(double) / sizeof(doublev8),
    SIZE = 8 * BLOCK,
    ROW_BYTES = BLOCK * 8,
    BLOCK_BYTES = BLOCK * ROW_BYTES,
    GAP = (SIZE - BLOCK) * 8
};

void slave_kernel(struct job *job);

static inline void fetch_block(void *block, double *matrix, long row, long column)
{
    CRTS_dma_get_stride(block, matrix + (row * SIZE + column) * BLOCK, BLOCK_BYTES, ROW_BYTES, GAP);
}

static inline void store_block(double *matrix, long row, long column, void *block)
{
    CRTS_dma_put_stride(matrix + (row * SIZE + column) * BLOCK, block, BLOCK_BYTES, ROW_BYTES, GAP);
}

/* c += a b */
static inline void multiply(doublev8 c[BLOCK][VECTORS], double a[BLOCK][BLOCK], doublev8 b[BLOCK][VECTORS])
{
    for (int i = 0; i < BLOCK; i++) {
        doublev8 sums[VECTORS];
        for (int j = 0; j < VECTORS; j++) {
            sums[j] = c[i][j];
        }
        for (int k = 0; k < BLOCK; k++) {
            doublev8 factor = simd_vcpyfd(a[i][k]);
            for (int j = 0; j < VECTORS; j++) {
                sums[j] += factor * b[k][j];
            }
        }
        for (int j = 0; j < VECTORS; j++) {
            c[i][j] = sums[j];
        }
    }
}

#endif
