/* C = A B for 512x512 matrices: each core makes one 64x64 block from eight pairs of blocks. */
#include "kernel.h"

#include <string.h>

__thread_local double a[BLOCK][BLOCK];
__thread_local doublev8 b[BLOCK][VECTORS], c[BLOCK][VECTORS];

void slave_kernel(struct job *job)
{
    memset(c, 0, sizeof c);
    for (int step = 0; step < 8; step++) {
        fetch_block(a, job->a, CRTS_rid, step);
        fetch_block(b, job->b, step, CRTS_cid);
        multiply(c, a, b);
    }
    store_block(job->c, CRTS_rid, CRTS_cid, c);
}
