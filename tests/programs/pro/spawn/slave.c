/* A kernel starts without athread_init, and has more LDM than the SW26010. */
#include <crts.h>

__thread_local volatile long tile[15000];

void kernel(long *results)
{
    tile[14999] = CRTS_tid;
    CRTS_ssync_array(); /* not for order: each core keeps its own tile */
    results[CRTS_tid] = 2 * tile[14999];
}
