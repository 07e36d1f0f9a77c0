/* c = a + b, in ways that give the checker's history more and more to keep. `rounds` chooses the way. */
#include "../kernels/kernel.h"

enum way {
    TILES,
    SMALL_TILES, /* dealt round the cores */
    DIRECT,      /* no DMA, and neighbouring elements belong to different cores */
};

enum {
    TILE = 1024,
    SMALL_TILE = 16,
};

__thread_local double x[TILE], y[TILE];

void slave_kernel(struct job *job)
{
    if (job->rounds == DIRECT) {
        for (long i = _MYID; i < job->count; i += 64) {
            job->c[i] = job->a[i] + job->b[i];
        }
        return;
    }
    int tile = job->rounds == TILES ? TILE : SMALL_TILE;
    int bytes = tile * (int)sizeof *x;
    for (long at = (long)_MYID * tile; at + tile <= job->count; at += 64L * tile) {
        fetch(job->a + at, x, bytes, 0, 0);
        fetch(job->b + at, y, bytes, 0, 0);
        for (int i = 0; i < tile; i++) {
            x[i] += y[i];
        }
        store(x, job->c + at, bytes, 0, 0);
    }
}
