/* C = A B for 512x512 matrices. A core holds one block of each, and in step s the cores of column s broadcast
 * A along the rows by RMA, and those of row s broadcast B along the columns. With -DNO_MESH a core reads the
 * others' blocks from memory instead. */
#include "kernel.h"

#include <string.h>

__thread_local double own_a[BLOCK][BLOCK], a[BLOCK][BLOCK];
__thread_local doublev8 own_b[BLOCK][VECTORS], b[BLOCK][VECTORS], c[BLOCK][VECTORS];

void slave_kernel(struct job *job)
{
    memset(c, 0, sizeof c);
    fetch_block(own_a, job->a, CRTS_rid, CRTS_cid);
    fetch_block(own_b, job->b, CRTS_rid, CRTS_cid);
    for (int step = 0; step < 8; step++) {
#ifdef NO_MESH
        fetch_block(a, job->a, CRTS_rid, step);
        fetch_block(b, job->b, step, CRTS_cid);
#else
        CRTS_rma_row_bcast_coll(a, own_a, BLOCK_BYTES, step);
        CRTS_rma_col_bcast_coll(b, own_b, BLOCK_BYTES, step);
#endif
        multiply(c, a, b);
    }
    store_block(job->c, CRTS_rid, CRTS_cid, c);
}
