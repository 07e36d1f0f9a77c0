/* Long loops over main memory, and busy locks: the checker takes short cuts there, and must miss nothing. */
#include "cases.h"

enum {
    LONG = 40000,
    ROUNDS = 1000
};

#ifdef __SWEMU_PRO__
#define COHERENT __uncached
#else
#define COHERENT
#endif

double table[LONG], results[CORES * 1000 + 1];
char text[LONG];
int limit = 100;
COHERENT long next_task, guarded, tickets, items[CORES * ROUNDS];
COHERENT volatile int serving;

/* Core 5 alone reads element 30003, long after its loop has become hot. Nobody reads element 30004. */
static double gather(void)
{
    double sum = 0;
    EACH(i, 9000) {
        int index = ID == 5 && i == 8000 ? 30003 : (i * 7919 + ID) % (LONG / 2) * 2 | 1;
        sum += table[index == 30003 && ID != 5 ? 1 : index]; // error race table by core 5
    }
    return sum;
}

KERNEL(write_after_gather)
{
    b[ID][0] = gather();
    if (ID == 63) table[MENDED ? 30004 : 30003] = 1; // note
}

KERNEL(write_before_sweep)
{
    int count = 0;
    if (ID == 0 && !MENDED) text[LONG - 7] = 1; // note
    if (ID == 9) for (int i = LONG - 1000; i >= 0; i--) count += text[i] + text[i + 999]; // error race text
    counts[ID] = count;
}

KERNEL(put_after_strided_reads)
{
    double zero = 0;
    if (ID == 1) for (int i = 0; i < LONG; i += 3) zero += table[i]; // error race table
    if (ID == 2) STORE(&zero, &table[MENDED ? 20000 : 20001], sizeof zero); // note
    b[ID][0] = zero;
}

KERNEL(stores_overlap_by_one)
{
    EACH(i, 1000 + !MENDED) results[ID * 1000 + i] = ID + 1; // error race results
}

KERNEL(read_after_scattered_stores)
{
    if (ID == 0) for (int i = 0; i < LONG; i += 2) table[i] = i; // note
    if (ID == 1) b[ID][0] = table[MENDED ? 20001 : 20000] + 1; // error race table
}

/* A barrier covers the first half of the loop, and not the second. */
KERNEL(sweep_across_a_barrier)
{
    double sum = 0;
    EACH(i, 2000) {
        if (i == 1000) BARRIER();
        if (ID == 0) sum += table[i]; // error race table
    }
    if (ID == 1) table[MENDED ? 999 : 1000] = 0; // note
    b[ID][0] = sum;
}

KERNEL(bound_changes_beside_a_loop)
{
    double sum = 0;
    EACH(i, job->n) {
        sum += i * limit; // error race limit
    }
    if (ID == 7 && !MENDED) limit = 50; // note
    b[ID][0] = sum;
}

KERNEL(sweep_past_a_global)
{
    if (ID == 0) EACH(i, LONG + job->n / N - MENDED) table[i] = 1; // error out-of-bounds table
}

KERNEL(late_copy_of_unwritten)
{
    double tile[N];
    EACH(i, job->n - !MENDED) tile[i] = i;
    EACH(i, job->n) job->b[ID * N + i] = tile[i]; // warning ldm-unwritten-put never been written
}

/* The store comes just after a core's last unlock, in the middle of a run of them. */
KERNEL(store_after_last_unlock)
{
    EACH(round, ID < 2 ? ROUNDS + 10 * ID : 0) {
        int ticket = atomic_inc1_l(&tickets);
        while (serving != ticket);
        guarded++; // error race guarded
        serving = ticket + 1;
    }
    if (ID == 0 && !MENDED) guarded = -1; // note
}

/* A core's earlier tasks come before the next core's. Its last task does not. */
KERNEL(last_task_of_a_queue)
{
    static __thread_local int spawns;
    if (ID == 0) EACH(round, ROUNDS) atomic_inc1_l(&next_task), items[round] = 1; // note
    if (ID == 1) {
        for (spawns++; __sync_fetch_and_add(&next_task, 0) < spawns * ROUNDS;);
        counts[ID] = items[ROUNDS - 1 - MENDED] + 1; // error race items
    }
}

/* The loop has become hot before the stray store, and must still find what that has stored. */
KERNEL(hot_overrun)
{
    static __thread_local int spawns;
    if (spawns++) return;
    long *volatile block = ldm_malloc(64), *next = ldm_malloc(1024);
    long sum = 0;
    int count = MENDED ? 8 : 100;
    EACH(i, 8) block[i] = 0;
    EACH(i, 128) next[i] = 0;
    EACH(round, 50) {
        long *start = block;
        if (round == 40) start[count - 1] = 3; // error ldm-out-of-bounds write to
        EACH(i, count) sum += i < 8 || i > 20 ? start[i] : 0; // error ldm-out-of-bounds read of
    }
    if (sum != 30) abort();
    ldm_free(next, 1024);
    ldm_free(block, 64);
}

/* Each batch of look-ups touches little of a large table. Together they must not fill the history. */
KERNEL(sparse_look_ups)
{
    static double index[1 << 18];
    static __thread_local int spawns;
    unsigned long state = ID + 1;
    double sum = 0;
    if (spawns++) return;
    EACH(batch, 60) {
        EACH(i, 600) {
            state = state * 6364136223846793005UL + 1442695040888963407UL;
            sum += index[state >> 46]; // error race index by core
        }
        STORE(&sum, b[ID], sizeof sum);
    }
    if (ID == 63 && !MENDED) EACH(i, 16) index[1000 + i] = 1; // note
}
