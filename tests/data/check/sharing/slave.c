/* A comment names the kernel whose finding is on that line. */
#include <crts.h>

extern long how, *block;
long cached[64], results[6][64];
__uncached long cells[6][64];
static __uncached volatile int passed[3];
__thread_local_share long common[64];
__thread_local long own[4];

void groups(void)
{
    cells[CRTS_cgn][CRTS_tid] = CRTS_tid;
    if (how) {
        CRTS_ssync_node();
    } else {
        CRTS_ssync_array();
    }
    results[CRTS_cgn][CRTS_tid] = cells[1 - CRTS_cgn][CRTS_tid] + 1; // groups
}

/* Core 0 hands a cell to core 1, by way of a core of the other group. */
void through_other_group(void)
{
    int part = CRTS_cgn * 64 + CRTS_tid;
    if (part == 0) {
        cells[0][0] = 5;
        passed[0] = 1;
    } else if (part == 64) {
        while (how && !passed[0]);
        passed[1] = 1;
    } else if (part == 1) {
        while (!passed[1]);
        results[0][0] = cells[0][0] + 1; // through_other_group
    }
}

void shared_ldm(void)
{
    common[CRTS_tid] = CRTS_tid + 1;
    if (how) {
        CRTS_ssync_sldm();
    }
    results[0][CRTS_tid] = common[CRTS_tid ^ 1] + 1; // shared_ldm
}

#define ON(core, pointer) ((__typeof__(pointer))((unsigned long)(pointer) | (unsigned long)(core) << 20 | 1UL << 45))

void remote_pointer(void)
{
    static __thread_local volatile int ready;
    own[0] = ready = 0;
    CRTS_ssync_array();
    *ON(CRTS_tid ^ 1, &own[0]) = 7;
    if (how == 1) {
        CRTS_ssync_array();
    } else if (how == 2) {
        *ON(CRTS_tid ^ 1, &ready) = 1;
        while (!ready);
    }
    results[0][CRTS_tid] = own[0] + 1; // remote_pointer
}

/* Between two puts into its buffer, core 1 reads it and sends a result `how` times. */
void long_steps(void)
{
    static __thread_local long inbox[16];
    static __thread_local crts_rply_t arrived;
    own[0] = arrived = 0;
    CRTS_ssync_array();
    for (int step = 1; step <= 2 && CRTS_tid < 2; step++) {
        if (CRTS_tid == 0) {
            CRTS_rma_put(own, sizeof *own, 1, inbox, &arrived);
        }
        CRTS_rma_wait_value(&arrived, step);
        for (long i = 0; CRTS_tid == 1 && i < how; i++) {
            inbox[0] += i;
            CRTS_dma_put(results[CRTS_cgn], inbox, sizeof *inbox);
        }
        if (CRTS_tid == 1) {
            CRTS_rma_put(own, 0, 0, inbox, &arrived);
        }
    }
}

void unflushed(void)
{
    struct { __uncached long *start; } view = {how == 1 ? (__uncached long *)cells : how == 2 ? block : cached};
    __uncached long *data = view.start;
    data[CRTS_tid] = CRTS_tid;
    if (how == 3) {
        flush_slave_cache();
    }
    CRTS_ssync_array();
    results[0][CRTS_tid] = data[CRTS_tid ^ 1] + 1; // unflushed
}

void old_copy(void)
{
    own[0] = cached[CRTS_tid ^ 1] + 1;
    CRTS_ssync_array();
    CRTS_dma_put(&cached[CRTS_tid], own, sizeof *own);
    CRTS_ssync_array();
    if (how == 1) {
        flush_slave_cache();
    }
    if (how == 2) {
        CRTS_dma_get(own, &cached[CRTS_tid ^ 1], sizeof *own);
    } else {
        results[0][CRTS_tid] = cached[CRTS_tid ^ 1] + 1; // old_copy
    }
}
