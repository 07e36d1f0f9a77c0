/* Streams an array of any size through one tile of LDM. Offsets are long, since it may pass 4 GB. */
#include "slave.h"
#include "sum.h"

__thread_local long tile[TILE];
__thread_local volatile int reply;

void sum_tiles(struct summing *job)
{
    const long *values = job->values;
    long tiles = job->tiles, sum = 0, t;
    int core = athread_get_id(-1), i;

    for (t = core; t < tiles; t += CORES) {
        reply = 0;
        athread_get(PE_MODE, (void *)(values + t * TILE), tile, sizeof tile, (void *)&reply, 0, 0, 0);
        while (reply != 1) {
        }
        for (i = 0; i < TILE; i++) {
            sum += tile[i];
        }
    }
    job->sums[core] = sum;
}
