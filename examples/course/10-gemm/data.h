/* Each matrix is 8 by 8 blocks, as the cores are 8 by 8. */
#define BLOCK 32
#define SIZE (8 * BLOCK)

extern double a[SIZE][SIZE], b[SIZE][SIZE], c[SIZE][SIZE];
