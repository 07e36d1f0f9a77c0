#include "cases.h"

extern double *volatile left_behind;
extern int turn;

#ifdef __SWEMU_SLAVE__
struct cell {
    int kind;
    double r[2];
};

__thread_local double row[N], grid[4][6];
__thread_local struct cell cells[3];
__thread_local char packet[32] = {1};
int turn;

static __attribute__((noinline)) double *fetched(double *room)
{
    double own[8]; // note
    double *into = MENDED ? room : own;
    FETCH(a[ID], into, sizeof own);
    return into;
}

KERNEL(returns_local)
{
    b[ID][0] = fetched(row)[1]; // error dead-local byte 8 of own after its function has returned
}

KERNEL(argument_ends) { counts[ID] = job->n; } // error dead-local the master's local block
KERNEL(argument_ends_before_get) { FETCH(job, row, sizeof *job); } // error dead-local a transfer uses
KERNEL(gets_freed) { FETCH(job->a, row, ROW); } // error use-after-free a transfer uses the block allocated at
KERNEL(reads_freed) { b[ID][0] = job->a[ID]; } // error use-after-free read of the block
KERNEL(gets_between_blocks) { FETCH(job->a, row, ROW); } // error dma-out-of-bounds ends 2048 bytes past the end of the block
KERNEL(gets_past_stack) { FETCH(job->a, row, 80); } // error dma-out-of-bounds ends 16 bytes past the end of few
KERNEL(leaves_pointer) { row[0] = b[ID][0] = 1; if (ID == 5) left_behind = MENDED ? b[ID] : row; }

KERNEL(past_global)
{
    b[ID + !MENDED][2] = 1; // error out-of-bounds write to b[64][2] (8 bytes) ends 24 bytes past the end of b
    row[0] = a[ID - !MENDED][N - 1]; // warning out-of-bounds read of a[-1][255]
}

KERNEL(unaligned_scalars)
{
    struct __attribute__((packed)) { char tag; long value; } *packed = (void *)packet;
    b[ID][0] = packed->value;
    b[ID][1] = *(long *)(packet + (MENDED ? 8 : 4)); // error scalar-unaligned byte 4 of packet is not aligned to 8
    *(short *)&packet[MENDED ? 2 : 1] = 1; // error scalar-unaligned not aligned to 2
}

KERNEL(spins_on_plain_flag)
{
    if (ID == 0) turn = 1;
#if MENDED
    while (*(volatile int *)&turn != 1);
#else
    while (turn != 1); // warning dma-wait-not-volatile waits on turn
#endif
}

KERNEL(half_set_descriptor)
{
    volatile int reply = 0;
    dma_desc get; // note
    dma_set_op(&get, DMA_GET);
    dma_set_mode(&get, PE_MODE);
    dma_set_size(&get, ROW);
    dma_set_reply(&get, &reply);
    if (MENDED || ID > 0) dma_set_stepsize(&get, 0);
    dma(get, a[ID], row); // warning descriptor-unset dma_set_stepsize
    dma_wait(&reply, 1);
}

KERNEL(calls_exit)
{
    if (!MENDED && ID == 3) exit(0); // warning slave-exit exit(0)
}

KERNEL(computed_goto)
{
    static void *const steps[] = {&&fill, &&use, &&end};
    double local[4];
    int step = !MENDED;
    goto *steps[step++];
fill:
    local[2] = 1;
    goto *steps[step++];
use:
    b[ID][0] = local[2] + 1; // error ldm-unwritten local[2]
    goto *steps[step++];
end:
    if (step != 3) abort();
}

KERNEL(names_elements)
{
    struct cell own, *p = &own;
    volatile int reply = 0;
    GET(a[ID], grid, sizeof grid, &reply);
    GET(a[ID], cells, sizeof cells, &reply);
    GET(a[ID], p, sizeof *p, &reply);
    if (MENDED) WAIT(reply, 3);
    b[ID][0] = grid[job->n / N][5]; // error dma-not-waited grid[1][5]
    b[ID][1] = cells[2].r[job->n / N]; // error dma-not-waited cells[2].r[1]
    b[ID][2] = p->r[1]; // error dma-not-waited p->r[1] (byte 16 of own)
    WAIT(reply, 3);
}

KERNEL(survives_overruns)
{
    double *volatile kept = b[ID];
    double tile[4];
    long end = MENDED ? 4 : 40000;
    for (long i = 0; i < end; i++) tile[i] = -1; // error ldm-out-of-bounds tile[4]
    memset(row, 1, MENDED ? ROW : job->n * ROW); // error ldm-out-of-bounds row
    kept[0] = 1;
    if (!MENDED) total = ID; // error race total
}

KERNEL(survives_long_get)
{
    double *tile = ldm_malloc(64), *volatile *kept = ldm_malloc(sizeof *kept);
    double local[4], *volatile other = b[ID];
    *kept = b[ID];
    FETCH(a[ID], tile, MENDED ? 64 : 256); // error dma-out-of-bounds past the object's end
    FETCH(a[ID], local, MENDED ? 32 : 160); // error dma-out-of-bounds past the object's end
    (*kept)[0] = tile[7];
    other[1] = local[3];
    ldm_free((void *)kept, sizeof *kept);
    ldm_free(tile, 64);
    if (!MENDED) total = ID; // error race total
}

KERNEL(overruns_on_many_lines)
{
    int last = job->n - MENDED;
    EACH(i, N) row[i] = i;
    b[ID][0] = row[last] + 1; // error ldm-out-of-bounds read of row[256]
    b[ID][1] = row[last + !MENDED] + 1; // note
    b[ID][2] = row[last + 2 * !MENDED] + 1;
    row[last] = 0; // error ldm-out-of-bounds write to row[256]
}

/* The pointer is from the middle of one block, and the second get lies wholly in another. */
KERNEL(get_strays_into_a_block)
{
    double *volatile middle = job->a + N;
    double *from = middle;
    FETCH(from, row, ROW);
    FETCH(from + (MENDED ? N : job->b - from), row, ROW); // error dma-out-of-bounds the block allocated at
}

/* The put would spoil the heap. The get would leave mapped memory, and is no race with the put. */
KERNEL(survives_long_put)
{
    EACH(i, N) row[i] = -1;
    if (ID == 0) STORE(row, job->a, MENDED ? 64 : ROW); // error dma-out-of-bounds past the end of
    if (ID == 1) {
        volatile int reply = 0;
        athread_get(PE_MODE, job->b, row, 64, &reply, 0, MENDED ? 0 : 1 << 30, 8); // error dma-out-of-bounds past the end of
        WAIT(reply, 1);
    }
}
#else
double *volatile left_behind;

MASTER(survives_long_put)
{
    struct job small = {malloc(64), calloc(1, 64)};
    athread_spawn(survives_long_put, &small);
    athread_join();
    free(small.a);
    free(small.b);
    free(malloc(100000));
}

static void start(void *kernel, struct job *job)
{
    struct job block = *job; // note
    __real_athread_spawn(kernel, &block);
    if (MENDED) athread_join();
}

MASTER(argument_ends)
{
    start(slave_argument_ends, job);
    if (!MENDED) athread_join();
}

MASTER(argument_ends_before_get)
{
    start(slave_argument_ends_before_get, job);
    if (!MENDED) athread_join();
}

/* The get starts at the end of one block, and reaches the next. */
MASTER(gets_between_blocks)
{
    double *first = malloc(2 * ROW), *second = malloc(2 * ROW);
    job->a = first + (MENDED ? N : 2 * N);
    job->b = second;
    athread_spawn(gets_between_blocks, job);
    athread_join();
}

MASTER(gets_freed)
{
    if (!MENDED) free(job->a); // note
    job->b = malloc(sizeof a);
    athread_spawn(gets_freed, job);
    athread_join();
}

MASTER(reads_freed)
{
    if (!MENDED) free(job->a); // note
    athread_spawn(reads_freed, job);
    athread_join();
}

MASTER(gets_past_stack)
{
    double few[MENDED ? 10 : 8] = {0};
    job->a = few;
    athread_spawn(gets_past_stack, job);
    athread_join();
}

MASTER(leaves_pointer)
{
    athread_spawn(leaves_pointer, job);
    athread_join();
    total = *left_behind; // error master-ldm-access core 5's LDM: read of row
}
#endif
