/* c = A b for a sparse matrix in compressed rows, with no DMA: every access is a plain load or store through
 * the argument block. The spawns that are not timed lay out the matrix. */
#include "kernel.h"

enum {
    MEAN_ROW = 16,
    BAND = 4096
};

/* Rows hold 10 and 22 entries in turn, scattered over a band to the right of the diagonal. */
static void lay_out(struct job *job, int row, int rows)
{
    job->row_starts[row] = row * MEAN_ROW - row % 2 * 6;
    job->row_ends[row] = (row + 1) * MEAN_ROW - (row + 1) % 2 * 6;
    for (int entry = job->row_starts[row]; entry < job->row_ends[row]; entry++) {
        job->columns[entry] = (int)((row + entry * 2654435761L % BAND) % rows);
    }
}

void slave_kernel(struct job *job)
{
    int rows = (int)(job->count / MEAN_ROW);
    int first = rows / 64 * CRTS_tid;
    for (int row = first; row < first + rows / 64; row++) {
        if (!job->is_timed) {
            lay_out(job, row, rows);
        }
        double sum = 0;
        for (int entry = job->row_starts[row]; entry < job->row_ends[row]; entry++) {
            sum += job->a[entry] * job->b[job->columns[entry]];
        }
        job->c[row] = sum;
    }
}
