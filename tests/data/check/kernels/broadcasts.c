#include "cases.h"

#ifdef __SWEMU_SLAVE__
__thread_local double table[N], mine[N];

#define BROADCAST(from, to, bytes, rows)                            \
    do {                                                            \
        volatile int done = 0;                                      \
        athread_get(BCAST_MODE, from, to, bytes, &done, rows, 0, 0); \
        WAIT(done, 1);                                              \
    } while (0)

KERNEL(no_barrier_after)
{
    BARRIER();
    if (ID == 0) BROADCAST(a, table, ROW, 0xff); // note
    if (MENDED) BARRIER();
    b[ID][0] = table[ID] + 1; // error broadcast-race table
}

KERNEL(no_barrier_after_the_last_core)
{
    EACH(i, N) table[i] = 0;
    BARRIER();
    if (ID == 63) BROADCAST(a, table, ROW, 0xff); // note
    if (MENDED) BARRIER();
    b[ID][0] = table[ID] + 1; // error broadcast-race table
}

KERNEL(no_barrier_in_a_lone_broadcast)
{
    static __thread_local double defaults[N] = {1};
    static __thread_local int spawns;
    if (spawns++) return;
    if (ID == 63) BROADCAST(a, defaults, ROW, 0xff); // note
    if (MENDED) BARRIER();
    b[ID][0] = defaults[ID] + 1; // error broadcast-race defaults
}

KERNEL(barrier_before_the_wait)
{
    volatile int reply = 0;
    double local[N];
    BARRIER();
    if (ID == 0) athread_get(BCAST_MODE, a, local, ROW, &reply, 0xff, 0, 0); // note
    if (MENDED && ID == 0) WAIT(reply, 1);
    BARRIER();
    if (ID == 0) WAIT(reply, 1);
    b[ID][0] = local[ID] + 1; // error broadcast-race local
}

KERNEL(no_barrier_before)
{
    double sum = 0;
    EACH(step, 3) {
        if (MENDED) BARRIER();
        if (ID == 0) BROADCAST(a[step], table, ROW, 0xff); // note
        BARRIER();
        EACH(i, N) sum += table[i]; // error broadcast-race table
    }
    b[ID][0] = sum;
}

KERNEL(arguments_at_the_start)
{
    struct job copy;
    int n;
    doublev4 weights;
    if (ID == 0) {
        BROADCAST(&job->n, &n, sizeof n, 0xff);
        BROADCAST(job, &copy, sizeof copy, 0xff);
        BROADCAST(a, &weights, sizeof weights, 0xff);
    }
    BARRIER();
    copy.b[ID * n] = (double)weights + 1;
}

static void share_in_local(void)
{
    double local[N]; // note
    if (MENDED) BARRIER();
    if (ID == 63) BROADCAST(a, local, ROW, 0xff); // warning dead-local reaches local on another core
    BARRIER();
    b[ID][0] = local[ID] + 1;
}

KERNEL(local_of_a_function_not_yet_entered)
{
    share_in_local();
}

KERNEL(rows_with_two_buffers)
{
    double sum = 0, halves[2][N / 2];
    EACH(step, 9) {
        if (step < 8 && ID % 8 == step) BROADCAST(a[ID], halves[step % 2], ROW / 2, 1 << ID / 8);
        EACH(i, step ? N / 2 : 0) sum += halves[(step - 1) % 2][i];
        athread_syn(ROW_SCOPE, 0xff);
    }
    b[ID][0] = sum;
}

KERNEL(dealt_round_the_row)
{
    volatile int reply = 0;
    athread_get(RANK_MODE, a[ID], mine + ID % 8 * N / 8, ROW, &reply, 0, 0, 32); // note
    WAIT(reply, 1);
    if (MENDED) athread_syn(ROW_SCOPE, 0xff);
    EACH(i, N) table[i] = mine[i] + 1; // error broadcast-race mine
    athread_syn(ROW_SCOPE, 0xff);
    if (ID % 8 == 0) {
        athread_put(RANK_MODE, table, b[ID], 8 * ROW, &reply, 0, 32);
        WAIT(reply, 2);
    }
}

KERNEL(every_core_broadcasts)
{
    if (!MENDED || ID == 0) BROADCAST(a, table, ROW, 0xff); // warning same-value-store table
    BARRIER();
    b[ID][0] = table[ID] + 1;
}

KERNEL(ordered_by_messages)
{
    doublev4 go = 0;
    EACH(step, 40) {
        if (ID % 8 == 0) {
            BROADCAST(a[step], table, ROW, 1 << ID / 8);
            simd_putr(go, 8);
            EACH(i, 7) go = simd_getr(go);
        } else {
            go = simd_getr(go);
            b[ID][step] = table[step] + 1;
            simd_putr(go, 0);
        }
    }
}
#endif
