/* Correct kernels for mutants.py, in which every wait and every barrier is needed, and stands on a line of its
 * own. It defines TILE, which divides N; LOCAL, a storage class; and AWAIT, a way to wait. */
#include "cases.h"

#define BYTES (TILE * sizeof(double))

KERNEL(add)
{
    LOCAL double x[TILE], y[TILE];
    volatile int got, sent;
    for (int at = 0; at < N; at += TILE) {
        got = sent = 0;
        GET(&a[ID][at], x, BYTES, &got);
        GET(job->a + ID * N + at, y, BYTES, &got);
        AWAIT(got, 2);
        EACH(i, TILE) y[i] += x[i];
        PUT(y, &b[ID][at], BYTES, &sent);
        AWAIT(sent, 1);
    }
}

KERNEL(double_buffered)
{
    LOCAL double in[2][TILE], out[2][TILE];
    volatile int got[2] = {0, 0}, sent[2] = {1, 1};
    GET(a[ID], in[0], BYTES, &got[0]);
    EACH(step, N / TILE) {
        int now = step % 2;
        if (step + 1 < N / TILE) {
            got[!now] = 0;
            GET(&a[ID][(step + 1) * TILE], in[!now], BYTES, &got[!now]);
        }
        AWAIT(got[now], 1);
        AWAIT(sent[now], 1);
        EACH(i, TILE) out[now][i] = 3 * in[now][i];
        sent[now] = 0;
        PUT(out[now], &b[ID][step * TILE], BYTES, &sent[now]);
    }
    AWAIT(sent[0], 1);
    AWAIT(sent[1], 1);
}

KERNEL(copy_through_heap)
{
    double *tile = ldm_malloc(BYTES);
    volatile int reply = 0;
    dma_desc get = 0, put = 0;
    dma_descriptor_init(&get, &reply);
    dma_set_size(&get, BYTES);
    put = get;
    dma_set_op(&put, DMA_PUT);
    dma(get, (long)a[ID], (long)tile);
    AWAIT(reply, 1);
    dma(put, (long)b[ID], (long)tile);
    AWAIT(reply, 2);
    ldm_free(tile, BYTES);
}

KERNEL(relax)
{
    LOCAL double old[TILE + 2], new[TILE];
    double *grid = job->a + 1 + ID * TILE;
    volatile int reply = 0;
    EACH(step, 3) {
        GET(grid - 1, old, BYTES + 16, &reply);
        AWAIT(reply, 2 * step + 1);
        BARRIER();
        EACH(i, TILE) new[i] = old[i] + old[i + 2];
        PUT(new, grid, BYTES, &reply);
        AWAIT(reply, 2 * step + 2);
        BARRIER();
    }
}

KERNEL(tree_sum)
{
    b[ID][0] = a[ID][TILE];
    for (int span = 1; span < CORES; span *= 2) {
        BARRIER();
        if (ID % (2 * span) == 0) b[ID][0] += b[ID + span][0];
    }
    BARRIER();
    b[ID][1] = a[ID][0] / b[0][0];
}

KERNEL(transpose)
{
    LOCAL double line[CORES];
    volatile int reply = 0;
    EACH(i, CORES) line[i] = ID * TILE + i;
    PUT(line, b[ID], sizeof line, &reply);
    AWAIT(reply, 1);
    BARRIER();
    athread_get(PE_MODE, &b[0][ID], line, sizeof line, &reply, 0, ROW - 8, 8);
    AWAIT(reply, 2);
    counts[ID] = line[5];
}

KERNEL(shared_table)
{
    LOCAL double table[TILE];
    volatile int reply = 0;
    EACH(step, 3) {
        if (ID == TILE % CORES) {
            athread_get(BCAST_MODE, a[step], table, BYTES, &reply, 0xff, 0, 0);
            AWAIT(reply, step + 1);
        }
        BARRIER();
        EACH(i, TILE) b[ID][i] += table[i];
        BARRIER();
    }
}

KERNEL(rows_then_columns)
{
    b[ID][0] = ID + 1;
    athread_syn(ROW_SCOPE, 0xff);
    b[ID][1] = b[ID ^ 1][0] + TILE;
    athread_syn(COL_SCOPE, 0xff);
    b[ID][2] = b[ID ^ 8][1] + 1;
}

KERNEL(pipeline)
{
    LOCAL double tile[TILE];
    volatile int reply = 0;
    int round = ++counts[ID];
    if (ID > 0) {
        WAIT(flags[ID - 1], round);
    }
    GET(b[ID ? ID - 1 : 0], tile, BYTES, &reply);
    AWAIT(reply, 1);
    EACH(i, TILE) tile[i] += 1;
    PUT(tile, b[ID], BYTES, &reply);
    AWAIT(reply, 2);
    flags[ID] = round;
}
