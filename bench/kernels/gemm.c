/* C = A B for 256x256 matrices: each core makes one 32x32 block from eight pairs of blocks. */
#include "kernel.h"

#include <string.h>

enum {
    BLOCK = 32,
    VECTORS = BLOCK / 4,
    SIZE = 8 * BLOCK,
    ROW_BYTES = BLOCK * 8,
    GAP = (SIZE - BLOCK) * 8
};

__thread_local double a[BLOCK][BLOCK];
__thread_local doublev4 b[BLOCK][VECTORS], c[BLOCK][VECTORS];

static void multiply(void)
{
    for (int i = 0; i < BLOCK; i++) {
        doublev4 sums[VECTORS];
        for (int j = 0; j < VECTORS; j++) {
            sums[j] = c[i][j];
        }
        for (int k = 0; k < BLOCK; k++) {
            doublev4 factor;
            simd_loade(factor, &a[i][k]);
            for (int j = 0; j < VECTORS; j++) {
                sums[j] += factor * b[k][j];
            }
        }
        for (int j = 0; j < VECTORS; j++) {
            c[i][j] = sums[j];
        }
    }
}

void slave_kernel(struct job *job)
{
    long top = _MYID / 8 * BLOCK * SIZE;
    long left = _MYID % 8 * BLOCK;
    memset(c, 0, sizeof c);
    for (long step = 0; step < 8; step++) {
        fetch(job->a + top + step * BLOCK, a, sizeof a, GAP, ROW_BYTES);
        fetch(job->b + step * BLOCK * SIZE + left, b, sizeof b, GAP, ROW_BYTES);
        multiply();
    }
    store(c, job->c + top + left, sizeof c, GAP, ROW_BYTES);
}
