/* Ways in which cores work together through LDM, and then mistakes. */
#include <crts.h>
#include <string.h>

extern long results[64], mail[64];
__thread_local long tile[32], other[32];
__thread_local crts_rply_t local, remote;
__thread_local volatile long flag;

#define ON(core, variable) ((volatile long *)((unsigned long)&(variable) | (core) << 20 | 1UL << 45))

/* Nobody waits for a put, and each issuer blocks at a barrier that its peer reaches only after the reply. */
static void blocked_issuer(int id)
{
    tile[0] = id;
    for (int round = 1; round <= 50; round++) {
        if (id % 2 == 0) {
            CRTS_rma_iput(tile, &local, 8, id + 1, other, &remote);
        } else {
            CRTS_rma_wait_value(&remote, round);
            results[id] = other[0];
        }
        CRTS_ssync_array();
    }
}

/* A reply alone orders main memory, along a ring. One word serves for both replies. */
static void ring(int id)
{
    tile[0] = 1;
    if (id > 0) {
        while (remote < 1) {
        }
        tile[0] += other[0] + mail[id - 1] - id;
    }
    mail[id] = id + 1;
    results[id] = tile[0];
    CRTS_rma_iput(tile, &remote, 8, (id + 1) % 64, other, &remote);
    CRTS_rma_wait_value(&remote, 2);
}

/* Only the sender looks at a reply word. */
static void unheeded_broadcast(int id)
{
    long block[16];
    CRTS_ssync_array();
    if (id % 8 == 3) {
        for (int i = 0; i < 16; i++) {
            block[i] = id;
        }
        CRTS_rma_row_ibcast(block, block, sizeof block, &local, &remote);
        CRTS_rma_wait_value(&remote, 1);
    }
    CRTS_ssync_array();
    results[id] = block[15];
}

static void polled_by_get(int id)
{
    long seen = id == 63;
    while (!seen) {
        CRTS_rma_get(&seen, 8, id + 1, &flag, &remote);
    }
    results[id] = mail[id] = id == 63 ? 1 : mail[id + 1] + 1;
    flag = 1;
}

static void by_pointers(int id)
{
    if (id < 63) {
        while (!flag) {
        }
    }
    results[id] = mail[id] = id == 63 ? 1 : mail[id + 1] + other[5];
    if (id > 0) {
        *ON(id - 1, other[5]) = 1;
        *ON(id - 1, flag) = 1;
    }
}

static void by_descriptors(int id)
{
    unsigned long words = (unsigned long)&local | (unsigned long)&remote << 32;
    void swemu_rma(unsigned long, unsigned long, unsigned long, unsigned long);
    tile[0] = id;
    swemu_rma(8, words, (unsigned long)(63 - id) << 20 | (unsigned long)other, (unsigned long)tile);
    CRTS_rma_wait_value(&remote, 1);
    other[0] *= id;
    __builtin_sw_slave_athread_dma(PE_MODE, DMA_PUT, &results[id], other, 8, &local, 0, 0, 0);
    __builtin_sw_slave_athread_dma(PE_MODE, DMA_BARRIER, 0, 0, 0, 0, 0, 0, 0); /* not for order: the call is the test */
    CRTS_dma_wait_value(&local, 2);
}

static void go_wrong(const char *name, int id)
{
#define CASE(text) if (strcmp(name, text) == 0)
    tile[0] = id;
    CASE("remote_in_memory") CRTS_rma_put(tile, 8, 0, mail, &remote);
    CASE("local_in_memory") CRTS_rma_get(mail, 8, 0, tile, &remote);
    CASE("reply_in_memory") CRTS_rma_put(tile, 8, 0, other, mail);
    CASE("swapped") CRTS_dma_get(mail, tile, 8);
    CASE("odd_remote") CRTS_rma_put(tile, 8, 0, (char *)other + 2, &remote);
    CASE("odd_size") CRTS_rma_row_bcast(other, tile, 6, &remote);
    CASE("negative_size") CRTS_dma_get(tile, mail, -8);
    CASE("too_long") CRTS_rma_put(tile, 255 * 1024, 0, other, &remote);
    CASE("bad_peer") CRTS_rma_get(other, 8, id - 1, tile, &remote);
    CASE("bad_mask") CRTS_rma_col_mcast(other, tile, 8, 0x100, &remote);
    CASE("bad_root") CRTS_rma_row_bcast_coll(other, tile, 8, 8);
    CASE("bad_mode") athread_get(1, mail, tile, 8, &local, 0xff, 0, 0);
    CASE("lost_reply") CRTS_rma_put(tile, 8, id | 1, &other[id % 2], &remote), CRTS_rma_wait_value(&remote, 1);
    CASE("early_read") CRTS_rma_iget(other, &local, 8, id, tile, &remote), results[id] = other[0], CRTS_rma_wait_value(&local, 1);
    CASE("early_send") CRTS_dma_iget(other, mail, 8, &local), CRTS_rma_put(other, 8, id, tile, &remote), CRTS_dma_wait_value(&local, 1);
    CASE("past_remote") CRTS_rma_put(tile, 8, id, (char *)other + 252, &remote);
    CASE("never_waited") CRTS_dma_iput(&results[id], tile, 8, &local);
    CASE("race") CRTS_dma_put(results, tile, 8);
}

void choose(const char *name)
{
    CASE("blocked_issuer") blocked_issuer(CRTS_tid);
    CASE("ring") ring(CRTS_tid);
    CASE("unheeded_broadcast") unheeded_broadcast(CRTS_tid);
    CASE("polled_by_get") polled_by_get(CRTS_tid);
    CASE("by_pointers") by_pointers(CRTS_tid);
    CASE("by_descriptors") by_descriptors(CRTS_tid);
    go_wrong(name, CRTS_tid);
}
