#include "kernel.h"
#include <crts.h>

#define CORES 64
#define TILE 512

/* __thread_local puts a variable in each core's 256 KB of LDM. */
__thread_local double x[TILE], y[TILE];
__thread_local crts_rply_t reply;

void axpy(const struct axpy *shared)
{
    struct axpy job = *shared;

    for (long first = (long)CRTS_tid * TILE; first < job.count; first += CORES * TILE) {
        long count = job.count - first < TILE ? job.count - first : TILE;
        int bytes = count * sizeof(double);

        /* A call with an i returns at once, and adds 1 to the reply word when its transfer has finished. */
        reply = 0;
        CRTS_dma_iget(x, (void *)(job.x + first), bytes, &reply);
        CRTS_dma_iget(y, job.y + first, bytes, &reply);
        CRTS_dma_wait_value(&reply, 2);

        for (long i = 0; i < count; i++) {
            y[i] += job.a * x[i];
        }

        CRTS_dma_put(job.y + first, y, bytes);
    }
}
