#include "plan.h"

#include <crts.h>
#include <string.h>

__thread_local int received[CORES][REQUESTS][WORDS];
__thread_local crts_rply_t local;

static void issue(struct round *round, int index, const int *from, crts_rply_t *remote)
{
    struct request request = round->requests[(int)CRTS_tid][index];
    int *to = received[(int)CRTS_tid][index];
    const int *input = round->input[(int)CRTS_tid];
    int *output = round->output[(int)CRTS_tid][index];
    int bytes = 4 * request.words, block = 4 * request.block, gap = 4 * request.gap;
    int peer = request.peer, mask = request.mask;
    switch (request.form) {
    case RMA_PUT: CRTS_rma_put(from, bytes, peer, to, remote); break;
    case RMA_IPUT: athread_rma_iput(from, &local, bytes, peer, to, remote); break;
    case RMA_GET: athread_rma_get(to, bytes, peer, from, remote); break;
    case RMA_IGET: CRTS_rma_iget(to, &local, bytes, peer, from, remote); break;
    case BCAST: CRTS_rma_bcast(to, from, bytes, remote); break;
    case IBCAST: athread_rma_ibcast(to, from, &local, bytes, remote); break;
    case BCAST_OTHER: CRTS_rma_bcast_other(to, from, bytes, remote); break;
    case ROW_BCAST: CRTS_rma_row_bcast(to, from, bytes, remote); break;
    case ROW_IBCAST: athread_rma_row_ibcast(to, from, bytes, &local, remote); break;
    case ROW_BCAST_OTHER: CRTS_rma_row_bcast_other(to, from, bytes, remote); break;
    case ROW_IBCAST_OTHER: CRTS_rma_row_ibcast_other(to, from, bytes, &local, remote); break;
    case COL_BCAST: athread_rma_col_bcast(to, from, bytes, remote); break;
    case COL_IBCAST: CRTS_rma_col_ibcast(to, from, bytes, &local, remote); break;
    case COL_BCAST_OTHER: CRTS_rma_col_bcast_other(to, from, bytes, remote); break;
    case COL_IBCAST_OTHER: CRTS_rma_col_ibcast_other(to, from, bytes, &local, remote); break;
    case ROW_MCAST: CRTS_rma_row_mcast(to, from, bytes, mask, remote); break;
    case ROW_IMCAST: CRTS_rma_row_imcast(to, from, bytes, &local, mask, remote); break;
    case ROW_MCAST_OTHER: CRTS_rma_row_mcast_other(to, from, bytes, mask, remote); break;
    case ROW_IMCAST_OTHER: CRTS_rma_row_imcast_other(to, from, bytes, &local, mask, remote); break;
    case COL_MCAST: CRTS_rma_col_mcast(to, from, bytes, (char)mask, remote); break;
    case COL_IMCAST: CRTS_rma_col_imcast(to, from, bytes, &local, mask, remote); break;
    case COL_MCAST_OTHER: CRTS_rma_col_mcast_other(to, from, bytes, mask, remote); break;
    case COL_IMCAST_OTHER: CRTS_rma_col_imcast_other(to, from, bytes, &local, mask, remote); break;
    case GET: CRTS_dma_get_stride(to, input, bytes, block, gap); break;
    case IGET: athread_dma_iget_stride(to, input, bytes, block, gap, &local); break;
    case OLD_GET: athread_get(PE_MODE, input, to, bytes, &local, 0, gap, block); break;
    case PUT: athread_dma_put_stride(output, from, bytes, block, gap); break;
    case IPUT: CRTS_dma_iput_stride(output, from, bytes, block, gap, &local); break;
    case OLD_PUT: athread_put(PE_MODE, from, output, bytes, &local, gap, block); break;
    case DMA_IBCAST: CRTS_dma_ibcast_stride(to, input, bytes, block, gap, remote); break;
    case DMA_ROW_IBCAST: CRTS_dma_row_ibcast_stride(to, input, bytes, block, gap, remote); break;
    case DMA_COL_IBCAST: CRTS_dma_col_ibcast_stride(to, input, bytes, block, gap, remote); break;
    case OLD_COL_GET: athread_get(COL_MODE, input, to, bytes, remote, mask, gap, block); break;
    }
    if (request.mask % 4 == 0) {
        CRTS_dma_all_barrier(); /* not for order: the call is the test */
    }
}

static void collect(const struct round *round, int *to, const int *from)
{
    const int *input = round->input[(int)CRTS_tid];
    int bytes = WORDS * sizeof(int);
    switch (round->collective) {
    case RMA_ARRAY: CRTS_rma_bcast_coll(to, from, bytes, round->root); break;
    case RMA_ROW: CRTS_rma_row_bcast_coll(to, from, bytes, round->root % 8); break;
    case RMA_COLUMN: athread_rma_col_bcast_coll(to, from, bytes, round->root % 8); break;
    case DMA_ARRAY: athread_dma_bcast_coll(to, input, bytes); break;
    case DMA_ROW: CRTS_dma_row_bcast_coll(to, input, bytes); break;
    case DMA_COLUMN: CRTS_dma_col_bcast_coll(to, input, bytes); break;
    }
}

/* The source and one reply word are locals, which have the same address on every core. */
void kernel(struct round *round)
{
    struct state *state = &round->states[(int)CRTS_tid];
    int source[WORDS], collected[WORDS];
    crts_rply_t remote = 0;
    local = 0;
    memset(received, 0, sizeof received);
    CRTS_dma_get(source, round->sources[(int)CRTS_tid], sizeof source);
    CRTS_ssync_array();
    for (int index = 0; index < REQUESTS; index++) {
        issue(round, index, source, &remote);
    }
    /* No barrier comes first, so the replies alone must show that the data is here. */
    CRTS_rma_wait_value(&remote, round->counts[(int)CRTS_tid][1]);
    CRTS_dma_wait_value(&local, (unsigned)round->counts[(int)CRTS_tid][0]);
    memcpy(state->received, received, sizeof received);
    CRTS_ssync_array(); /* not for order: a reply too many would have come by now */
    state->local_replies = local;
    state->remote_replies = remote;
    collect(round, collected, source);
    CRTS_dma_put(state->collected, collected, sizeof collected);
}
