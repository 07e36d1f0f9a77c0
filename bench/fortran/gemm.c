/* C = A B for 256x256 matrices, without vectors: each core makes one block from eight pairs of blocks. */
#include "../job.h"

#include <slave.h>
#include <string.h>

enum {
    SIDE = 32,
    WIDTH = 8 * SIDE,
    GAP = 8 * (WIDTH - SIDE)
};

void kernel(struct job *job)
{
    double left[SIDE][SIDE], right[SIDE][SIDE], sums[SIDE][SIDE];
    volatile int reply;
    double *a = job->a, *b = job->b, *c = job->c;
    int id = athread_get_id(-1);
    int row = id / 8 * SIDE * WIDTH;
    int column = id % 8 * SIDE;
    memset(sums, 0, sizeof sums);
    for (int step = 0; step < 8; step++) {
        reply = 0;
        athread_get(PE_MODE, &a[row + step * SIDE], left, sizeof left, (void *)&reply, 0, GAP,
                    sizeof left[0]);
        athread_get(PE_MODE, &b[step * SIDE * WIDTH + column], right, sizeof right, (void *)&reply, 0, GAP,
                    sizeof right[0]);
        while (reply != 2) {
        }
        for (int i = 0; i < SIDE; i++) {
            for (int k = 0; k < SIDE; k++) {
                for (int j = 0; j < SIDE; j++) {
                    sums[i][j] += left[i][k] * right[k][j];
                }
            }
        }
    }
    athread_put(PE_MODE, sums, &c[row + column], sizeof sums, (void *)&reply, GAP, sizeof sums[0]);
    while (reply != 3) {
    }
}
