/* c = a + 3 b, with the next tile fetched and the last one stored during the arithmetic. The reply words are
 * never reset: the kernel waits for their running totals. */
#include "kernel.h"

enum {
    TILE = 1024
};

__thread_local double a[2][TILE], b[2][TILE], c[2][TILE];

static void request(const struct job *job, long at, long side, crts_rply_t *fetched)
{
    CRTS_dma_iget(a[side], job->a + at, sizeof a[0], &fetched[side]);
    CRTS_dma_iget(b[side], job->b + at, sizeof b[0], &fetched[side]);
}

void slave_kernel(struct job *job)
{
    crts_rply_t fetched[2] = {0, 0};
    crts_rply_t stored[2] = {0, 0};
    long first = job->count / 64 * CRTS_tid;
    long tiles = job->count / 64 / TILE;
    request(job, first, 0, fetched);
    for (long tile = 0; tile < tiles; tile++) {
        long side = tile % 2;
        if (tile + 1 < tiles) {
            request(job, first + (tile + 1) * TILE, !side, fetched);
        }
        CRTS_dma_wait_value(&fetched[side], 2 * (tile / 2 + 1));
        CRTS_dma_wait_value(&stored[side], tile / 2);
        for (int i = 0; i < TILE; i++) {
            c[side][i] = a[side][i] + 3 * b[side][i];
        }
        CRTS_dma_iput(job->c + first + tile * TILE, c[side], sizeof c[0], &stored[side]);
    }
    CRTS_dma_wait_value(&stored[0], (tiles + 1) / 2);
    CRTS_dma_wait_value(&stored[1], tiles / 2);
}
