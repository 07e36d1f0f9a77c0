/* A 5-point stencil over a grid with a border of one, in strided tiles. */
#include "kernel.h"

enum {
    TILE = 32,
    ACROSS = 64,
    WIDTH = ACROSS * TILE + 2
};

__thread_local double in[TILE + 2][TILE + 2], out[TILE][TILE];

void slave_kernel(struct job *job)
{
    long tiles = (job->count / WIDTH - 2) / TILE * ACROSS;
    for (long tile = tiles * _MYID / 64; tile < tiles * (_MYID + 1) / 64; tile++) {
        long corner = tile / ACROSS * TILE * WIDTH + tile % ACROSS * TILE;
        fetch(job->a + corner, in, sizeof in, WIDTH * 8 - sizeof in[0], sizeof in[0]);
        for (int y = 1; y <= TILE; y++) {
            for (int x = 1; x <= TILE; x++) {
                out[y - 1][x - 1] = in[y - 1][x] + in[y + 1][x] + in[y][x - 1] + in[y][x + 1] - 4 * in[y][x];
            }
        }
        store(out, job->c + corner + WIDTH + 1, sizeof out, WIDTH * 8 - sizeof out[0], sizeof out[0]);
    }
}
