/* Slave code is always C. These tiles are on the stack, which bsub -b puts in LDM. */
#include "slave.h"
#include "smooth.h"

#define TILE 256

void smooth(const struct smoothing *shared)
{
    struct smoothing job = *shared;
    double in[TILE + 2], out[TILE];
    volatile int reply;
    int first, i;

    for (first = athread_get_id(-1) * TILE; first < job.count; first += 64 * TILE) {
        int count = job.count - first < TILE ? job.count - first : TILE;

        reply = 0;
        athread_get(PE_MODE, (void *)(job.in + first), in, (count + 2) * sizeof(double), (void *)&reply, 0, 0,
                    0);
        while (reply != 1) {
        }
        for (i = 0; i < count; i++) {
            out[i] = (in[i] + in[i + 1] + in[i + 2]) / 3;
        }
        athread_put(PE_MODE, out, job.out + first, count * sizeof(double), (void *)&reply, 0, 0);
        while (reply != 2) {
        }
    }
}
