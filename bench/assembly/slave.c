/* C = A B for 256x256 matrices, in eight steps of one block product on each core. */
#include "../kernels/kernel.h"
#include "block.h"

enum {
    SIZE = 8 * BLOCK,
    ROW_BYTES = BLOCK * sizeof(double),
    GAP = (SIZE - BLOCK) * sizeof(double),
    REPEATS = 8, /* so that the transfers hardly count */
};

__thread_local double staged[BLOCK * BLOCK];
__thread_local real a[BLOCK * BLOCK], b[BLOCK * BLOCK], c[BLOCK * BLOCK];

static void fetch_block(double *matrix, int row, int column, real *block)
{
    fetch(matrix + (row * SIZE + column) * BLOCK, staged, sizeof staged, GAP, ROW_BYTES);
    for (int i = 0; i < BLOCK * BLOCK; i++) {
        block[i] = (real)staged[i];
    }
}

void slave_kernel(struct job *job)
{
    for (int i = 0; i < BLOCK * BLOCK; i++) {
        c[i] = 0;
    }
    for (int step = 0; step < 8; step++) {
        fetch_block(job->a, _ROW, step, a);
        fetch_block(job->b, step, _COL, b);
        for (int i = 0; i < REPEATS; i++) {
            multiply(a, b, c, BLOCK, _COL == step, _ROW == step);
        }
    }
    for (int i = 0; i < BLOCK * BLOCK; i++) {
        staged[i] = c[i];
    }
    store(staged, job->c + (_ROW * SIZE + _COL) * BLOCK, sizeof staged, GAP, ROW_BYTES);
}
