/* Each core keeps its piece of the ring in LDM. In every step it sends its two ends to its neighbours by RMA,
 * and replaces each point by the mean of the two beside it, eight points at a time. */
#include "smooth.h"
#include <crts.h>
#include <simd.h>

/* `before` has room for one point of each neighbour. */
__thread_local double piece[PIECE], before[1 + PIECE + 1];
__thread_local crts_rply_t sent, arrived;

void smooth(struct smoothing *argument)
{
    struct smoothing job;
    CRTS_dma_get(&job, argument, sizeof job);
    double *home = job.points + CRTS_tid * PIECE;
    CRTS_dma_get(piece, home, sizeof piece);

    int left = (CRTS_tid + CORES - 1) % CORES;
    int right = (CRTS_tid + 1) % CORES;
    sent = arrived = 0;
    for (int step = 1; step <= job.steps; step++) {
        /* No core may send until its neighbours have zeroed their reply words, and finished the last step. */
        CRTS_ssync_array();

        /* The last two arguments are written as our own addresses, and mean the same places on the other
         * core. */
        CRTS_rma_iput(&piece[0], &sent, sizeof(double), left, &before[1 + PIECE], &arrived);
        CRTS_rma_iput(&piece[PIECE - 1], &sent, sizeof(double), right, &before[0], &arrived);
        for (int i = 0; i < PIECE; i++) {
            before[1 + i] = piece[i];
        }
        CRTS_rma_wait_value(&sent, 2 * step);
        CRTS_rma_wait_value(&arrived, 2 * step);

        for (int i = 0; i < PIECE; i += 8) {
            doublev8 lower, upper;
            simd_loadu(lower, &before[i]);
            simd_loadu(upper, &before[i + 2]);
            simd_store((lower + upper) * 0.5, &piece[i]);
        }
    }
    CRTS_dma_put(home, piece, sizeof piece);
}
