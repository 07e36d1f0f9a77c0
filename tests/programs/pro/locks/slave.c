/* Each lock guards a count for its block. The holder dawdles between its load and its store, so a
 * lock that is too narrow loses counts, and check reports a race. */
#include <crts.h>

extern long counts[13][64], word, tickets, with_master;
extern int amount;

static void count(long *total)
{
    long before = *total;
    for (unsigned long start = CRTS_stime_cycle(); CRTS_stime_cycle() - start < 2000;) {
    }
    *total = before + 1;
}

#define UNDER(scope, total, ...)                  \
    CRTS_smutex_lock_##scope(__VA_ARGS__); \
    count(&(total));                              \
    CRTS_smutex_unlock_##scope(__VA_ARGS__)

void kernel(void *unused)
{
    long own = CRTS_tid;
    int first = CRTS_smutex_init_array_custom(), second = CRTS_smutex_init_array_custom();
    for (int round = 0; round < 3; round++) {
        UNDER(array, counts[0][0]);
        UNDER(row, counts[1][CRTS_rid]);
        UNDER(8spe, counts[1][CRTS_rid]);
        UNDER(col, counts[2][CRTS_cid]);
        UNDER(2spe, counts[3][CRTS_tid / 2]);
        UNDER(1spc, counts[4][CRTS_spcn]);
        UNDER(2spc, counts[5][CRTS_spcn / 2]);
        UNDER(16spe, counts[6][CRTS_tid / 16]);
        UNDER(32spe, counts[7][CRTS_tid / 32]);
        UNDER(node, counts[8][0]);
        UNDER(node_all, counts[9][0]);
        UNDER(custom, counts[10][0], &word);
        CRTS_smutex_lock_array_custom(first);
        UNDER(array_custom, counts[11][0], second);
        count(&counts[12][0]);
        CRTS_smutex_unlock_array_custom(first);
    }
    /* Eight cores hold the locks of their rows at once. */
    if (CRTS_cid == 0) {
        CRTS_smutex_lock_row();
        CRTS_ssync_col(); /* not for order: it would deadlock if the rows shared a lock */
        CRTS_smutex_unlock_row();
    }
    atomic_inc1_l(&tickets);
    updt_addw(3, &amount)
    CRTS_ssig_host(&own);
    UNDER(master_array, with_master);
    CRTS_ssync_master_array()
    athread_ssync_master_array();
    if (CRTS_tid == 9) {
        with_master *= 2;
        CRTS_ssync_master_spe();
    }
}
