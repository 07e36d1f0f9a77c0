/* c = a + 3 b, with the next tile fetched and the last one stored during the arithmetic. */
#include "kernel.h"

enum {
    TILE = 1024
};

__thread_local double a[2][TILE], b[2][TILE], c[2][TILE];
__thread_local volatile int fetched[2], stored[2];

static void request(const struct job *job, long at, int side)
{
    fetched[side] = 0;
    athread_get(PE_MODE, job->a + at, a[side], sizeof a[0], &fetched[side], 0, 0, 0);
    athread_get(PE_MODE, job->b + at, b[side], sizeof b[0], &fetched[side], 0, 0, 0);
}

void slave_kernel(struct job *job)
{
    long first = job->count / 64 * _MYID;
    long tiles = job->count / 64 / TILE;
    stored[0] = stored[1] = 1;
    request(job, first, 0);
    for (long tile = 0; tile < tiles; tile++) {
        int side = tile % 2;
        if (tile + 1 < tiles) {
            request(job, first + (tile + 1) * TILE, !side);
        }
        while (fetched[side] != 2) {
        }
        while (stored[side] != 1) {
        }
        for (int i = 0; i < TILE; i++) {
            c[side][i] = a[side][i] + 3 * b[side][i];
        }
        stored[side] = 0;
        athread_put(PE_MODE, c[side], job->c + first + tile * TILE, sizeof c[0], &stored[side], 0, 0);
    }
    while (stored[0] != 1 || stored[1] != 1) {
    }
}
