/* A 5-point stencil over a grid with a border of one, in strided tiles. */
#include "../job.h"

#include <slave.h>

enum {
    SIDE = 32,
    ACROSS = 64,
    WIDTH = ACROSS * SIDE + 2
};

void kernel(struct job *job)
{
    double in[SIDE + 2][SIDE + 2], out[SIDE][SIDE];
    volatile int reply;
    double *a = job->a, *c = job->c;
    int id = athread_get_id(-1);
    long tiles = (job->count / WIDTH - 2) / SIDE * ACROSS;
    for (long tile = tiles * id / 64; tile < tiles * (id + 1) / 64; tile++) {
        long corner = tile / ACROSS * SIDE * WIDTH + tile % ACROSS * SIDE;
        reply = 0;
        athread_get(PE_MODE, a + corner, in, sizeof in, (void *)&reply, 0, 8 * (WIDTH - SIDE - 2),
                    sizeof in[0]);
        while (reply != 1) {
        }
        for (int y = 1; y <= SIDE; y++) {
            for (int x = 1; x <= SIDE; x++) {
                out[y - 1][x - 1] = in[y - 1][x] + in[y + 1][x] + in[y][x - 1] + in[y][x + 1] - 4 * in[y][x];
            }
        }
        athread_put(PE_MODE, out, c + corner + WIDTH + 1, sizeof out, (void *)&reply, 8 * (WIDTH - SIDE),
                    sizeof out[0]);
        while (reply != 2) {
        }
    }
}
