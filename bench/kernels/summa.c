/* C = A B for 256x256 matrices. A core holds one block of each, and in step s the cores of column s broadcast
 * A along the rows, and those of row s broadcast B along the columns: six messages for eight vector
 * multiply-adds. With -DNO_MESH a core reads the others' blocks from memory instead. */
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

#ifdef NO_MESH
#define SHARE_A(value, place) simd_loade(value, place)
#define SHARE_B(value, place) simd_load(value, place)
#else
#define SHARE_A(value, place)      \
    if (sends_a) {                 \
        simd_loader(value, place); \
    } else {                       \
        value = simd_getr(value);  \
    }
#define SHARE_B(value, place)     \
    if (sends_b) {                \
        simd_loadc(value, place); \
    } else {                      \
        value = simd_getc(value); \
    }
#endif

/* Four rows by two vectors of C. */
static inline void multiply_tile(int i, int j, int sends_a, int sends_b)
{
    doublev4 sums[4][2], left, right, factor;
    for (int row = 0; row < 4; row++) {
        sums[row][0] = c[i + row][j];
        sums[row][1] = c[i + row][j + 1];
    }
    for (int k = 0; k < BLOCK; k++) {
        SHARE_B(left, &b[k][j]);
        SHARE_B(right, &b[k][j + 1]);
#define ADD_ROW(row)                   \
    SHARE_A(factor, &a[i + (row)][k]); \
    sums[row][0] += factor * left;     \
    sums[row][1] += factor * right
        ADD_ROW(0);
        ADD_ROW(1);
        ADD_ROW(2);
        ADD_ROW(3);
    }
    for (int row = 0; row < 4; row++) {
        c[i + row][j] = sums[row][0];
        c[i + row][j + 1] = sums[row][1];
    }
}

static void fetch_block(double *matrix, int row, int column, void *block)
{
    fetch(matrix + (row * SIZE + column) * BLOCK, block, sizeof a, GAP, ROW_BYTES);
}

void slave_kernel(struct job *job)
{
    int row = _MYID / 8;
    int column = _MYID % 8;
    memset(c, 0, sizeof c);
    fetch_block(job->a, row, column, a);
    fetch_block(job->b, row, column, b);
    for (int step = 0; step < 8; step++) {
#ifdef NO_MESH
        fetch_block(job->a, row, step, a);
        fetch_block(job->b, step, column, b);
#endif
        for (int i = 0; i < BLOCK; i += 4) {
            for (int j = 0; j < VECTORS; j += 2) {
                multiply_tile(i, j, column == step, row == step);
            }
        }
    }
    store(c, job->c + (row * SIZE + column) * BLOCK, sizeof c, GAP, ROW_BYTES);
}
