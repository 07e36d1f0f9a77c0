/* For the SW26010-Pro, as C or C++. */
#include "cases.h"

#ifdef __SWEMU_SLAVE__
enum { TILE = 16, BYTES = TILE * sizeof(double) };

__thread_local double source[TILE], inbox[TILE];
__thread_local crts_rply_t sent, arrived, answered;

#define RIGHT ((ID + 1) % CORES)
#define LEFT ((ID + CORES - 1) % CORES)
#define AWAIT(word, count) CRTS_rma_wait_value(&(word), count)
#define PREPARE()                          \
    do {                                   \
        sent = arrived = answered = 0;     \
        EACH(i, TILE) source[i] = ID + i;  \
        EACH(i, TILE) inbox[i] = 0;        \
        BARRIER();                         \
    } while (0)

KERNEL(read_before_remote_reply)
{
    PREPARE();
    CRTS_rma_iput(source, &sent, BYTES, RIGHT, inbox, &arrived); // note
    AWAIT(sent, 1);
    if (MENDED) AWAIT(arrived, 1);
    b[ID][0] = inbox[3] + 1; // error race read of inbox races with an RMA put
    b[ID][1] = inbox[4] + 1; // note
}

KERNEL(only_the_sender_waits)
{
    PREPARE();
    CRTS_rma_put(source, BYTES, RIGHT, inbox, &arrived); // note
    BARRIER();
    if (MENDED) AWAIT(arrived, 1);
    b[ID][0] = inbox[3] + 1; // warning dma-not-waited inbox[3] before the remote reply
}

KERNEL(count_too_low)
{
    PREPARE();
    CRTS_rma_iput(source, &sent, BYTES / 2, RIGHT, inbox, &arrived);
    CRTS_rma_iput(source, &sent, BYTES / 2, RIGHT, inbox + TILE / 2, &arrived); // note
    while (arrived < 1 + MENDED);
    b[ID][0] = inbox[TILE - 1] + 1; // error race inbox
    AWAIT(sent, 2);
}

KERNEL(source_overwritten)
{
    PREPARE();
    CRTS_rma_iput(source, &sent, BYTES, RIGHT, inbox, &arrived); // note
    if (MENDED) AWAIT(sent, 1);
    source[2] = 0; // error dma-not-waited source[2] before its RMA
    AWAIT(arrived, 1);
}

static void send_pair(void)
{
    double pair[2] = {1, 2};
    CRTS_rma_iput(pair, &sent, sizeof pair, RIGHT, inbox, &arrived); // warning dma-never-waited RMA put
    if (MENDED) AWAIT(sent, 1);
}

KERNEL(source_gone)
{
    PREPARE();
    send_pair();
    AWAIT(arrived, 1);
}

KERNEL(put_into_a_buffer_in_use)
{
    double sum = 0;
    PREPARE();
    EACH(step, 3) {
        CRTS_rma_put(source, BYTES, RIGHT, inbox, &arrived); // note
        AWAIT(arrived, step + 1);
        EACH(i, TILE) sum += inbox[i]; // error race inbox
        if (MENDED) BARRIER();
    }
    b[ID][0] = sum;
}

/* No barrier comes between the steps, and only a late one reads the buffer after it has answered. */
KERNEL(late_mistake_in_a_pipeline)
{
    PREPARE();
    EACH(step, 40) {
        if (ID == 0) {
            CRTS_rma_put(source, BYTES, 1, inbox, &arrived); // note
            AWAIT(answered, step + 1);
        } else if (ID == 1) {
            AWAIT(arrived, step + 1);
            EACH(i, 30) {
                EACH(j, TILE) source[j] += inbox[j];
                CRTS_dma_put(b[1], source, BYTES);
            }
            CRTS_rma_iput(source, &sent, 0, 0, inbox, &answered);
            if (step == 35 && !MENDED) b[1][0] = inbox[0] + 1; // error race inbox
        }
    }
}

KERNEL(source_of_a_get_overwritten)
{
    PREPARE();
    CRTS_rma_get(inbox, BYTES, RIGHT, source, &arrived); // note
    if (MENDED) AWAIT(arrived, 1);
    source[0] = inbox[0] + 1; // error race write to source races with an RMA get
}

KERNEL(reply_cleared_too_late)
{
    PREPARE();
    arrived = 0; // error reply-reset arrived
    if (MENDED) BARRIER();
    CRTS_rma_put(source, BYTES, RIGHT, inbox, &arrived); // note
    AWAIT(arrived, 1);
}

/* The store comes after the reply in this run, so the wait cannot end. */
KERNEL(reply_lost)
{
    PREPARE();
    if (ID == 0) CRTS_rma_put(source, BYTES, 1, inbox, &arrived); // note
    if (ID == 1) {
        EACH(i, 3) CRTS_rma_get(source, BYTES, 2, source, &answered);
        if (!MENDED) arrived = 0; // error reply-reset arrived
        AWAIT(arrived, 1); // error deadlock arrived
    }
}

KERNEL(reply_never_set)
{
    crts_rply_t *word = (crts_rply_t *)ldm_malloc(8); // note
    if (MENDED) *word = 0;
    PREPARE();
    CRTS_rma_put(source, BYTES, RIGHT, inbox, word); // note
    AWAIT(*word, 1); // error reply-unset never been given a value
    BARRIER();
    ldm_free((void *)word, 8);
}

static void share_in_local(void)
{
    double local[TILE]; // note
    if (MENDED) BARRIER();
    if (ID == 0) CRTS_rma_bcast(local, source, BYTES, &arrived); // warning dead-local reaches local on another core
    BARRIER();
    b[ID][0] = local[1] + 1;
}

KERNEL(local_not_yet_entered)
{
    PREPARE();
    share_in_local();
}

static void fetch_from_local(void)
{
    double local[TILE]; // note
    EACH(i, TILE) local[i] = i;
    BARRIER();
    if (ID == 63) CRTS_rma_get(inbox, BYTES, 0, local, &arrived); // warning dead-local may have left it
    if (MENDED) BARRIER();
}

KERNEL(local_already_left)
{
    PREPARE();
    fetch_from_local();
}

static void read_too_early(void)
{
    double local[TILE] = {0};
    BARRIER();
    CRTS_rma_put(source, BYTES, RIGHT, local, &arrived); // note
    if (MENDED) AWAIT(arrived, 1);
    b[ID][0] = local[0] + 1; // error race local
}

KERNEL(one_finding_for_a_local_without_its_wait)
{
    PREPARE();
    read_too_early();
}

KERNEL(block_not_yet_allocated)
{
    PREPARE();
    double *block = (double *)ldm_malloc(BYTES); // note
    if (MENDED) BARRIER();
    if (ID == 31) CRTS_rma_put(source, BYTES, 30, block, &arrived); // warning ldm-use-after-free not have allocated it
    if (ID == 30) AWAIT(arrived, 1);
    ldm_free(block, BYTES);
}

KERNEL(block_freed_under_a_put)
{
    double *block = (double *)ldm_malloc(BYTES); // note
    PREPARE();
    if (ID == 0) CRTS_rma_put(source, BYTES, 1, block, &arrived); // warning ldm-use-after-free may have freed it
    if (MENDED && ID == 1) AWAIT(arrived, 1);
    ldm_free(block, BYTES);
}

#define ON(core, pointer) ((__typeof__(pointer))((unsigned long)(pointer) | (unsigned long)(core) << 20 | 1UL << 45))

KERNEL(flag_cleared_beside_a_remote_store)
{
    static __thread_local volatile int ready;
    ready = 0; // warning race the flag ready is overwritten
    if (MENDED) BARRIER();
    if (ID == 1) *ON(0, &ready) = 1; // note
    while (ID == 0 && !ready);
}

KERNEL(first_use_of_a_remote_pointer)
{
    static __thread_local long value;
    static __thread_local int spawns;
    if (spawns++) return;
    value = ID; // note
    if (MENDED) BARRIER();
    if (ID == 63) b[0][0] = *ON(0, &value) + 1; // error race value
}

KERNEL(dma_broadcast_not_waited)
{
    PREPARE();
    if (ID == 9) CRTS_dma_ibcast(inbox, a, BYTES, &arrived); // note
    if (MENDED || ID == 9) AWAIT(arrived, 1);
    b[ID][0] = inbox[1] + 1; // error broadcast-race inbox
}

KERNEL(dma_mistakes)
{
    PREPARE();
    CRTS_dma_iget(inbox, a[ID], BYTES, &arrived); // note
    if (MENDED) AWAIT(arrived, 1);
    b[ID][0] = inbox[1] + 1; // error dma-not-waited inbox[1] before its DMA
    AWAIT(arrived, 1);
    CRTS_dma_put(b[ID], source + !MENDED, BYTES); // error dma-out-of-bounds source
    CRTS_dma_iget(source, a[ID], BYTES, &answered); // note
    if (!MENDED) answered = 0; // error dma-reply-cleared answered
    AWAIT(answered, 1);
    CRTS_dma_iput(b[ID], inbox, BYTES, &sent); // error dma-never-waited to b
    if (MENDED) AWAIT(sent, 1);
}

/* No sender looks at its own reply word: the answer says that the source is free. */
KERNEL(ordered_by_answers)
{
    PREPARE();
    EACH(step, 20) {
        CRTS_rma_iput(source, &sent, BYTES, RIGHT, inbox, &arrived);
        AWAIT(arrived, step + 1);
        b[ID][step] = inbox[1] + 1;
        CRTS_rma_iput(source, &sent, 0, LEFT, inbox, &answered);
        AWAIT(answered, step + 1);
        source[1] = step;
    }
}

KERNEL(receivers_of_a_broadcast_never_look)
{
    PREPARE();
    EACH(root, 8) {
        arrived = 0;
        if (ID % 8 == root) CRTS_rma_row_bcast(inbox, source, BYTES, &arrived);
        BARRIER();
        b[ID][root] = inbox[0] + 1;
        BARRIER();
    }
}

KERNEL(flags_sent_and_fetched)
{
    static __thread_local volatile int ready, done;
    int seen, one = 1;
    ready = done = 0;
    PREPARE();
    CRTS_rma_put(source, BYTES, RIGHT, inbox, &arrived);
    CRTS_rma_put(&one, sizeof one, RIGHT, &ready, &arrived);
    while (!ready);
    b[ID][0] = inbox[0] + 1;
    done = 1;
    do CRTS_rma_get(&seen, sizeof seen, RIGHT, &done, &answered);
    while (!seen);
    CRTS_rma_put(source, BYTES, RIGHT, inbox, &sent);
    BARRIER();
}
#endif

/* Whichever side of `box` its neighbours lie on, an overrun that moved its bytes would spoil a pointer. */
KERNEL(survives_long_put)
{
    static __thread_local double *volatile below[8], box[8], *volatile above[8];
    static __thread_local crts_rply_t landed;
    double data[16];
    EACH(i, 16) data[i] = 1 + i;
    EACH(i, 8) below[i] = above[i] = b[ID];
    landed = 0;
    BARRIER();
    CRTS_rma_put(data, MENDED ? sizeof box : sizeof data, ID ^ 1, box, &landed); // error dma-out-of-bounds box
    CRTS_rma_wait_value(&landed, 1);
    BARRIER();
    EACH(i, 8) below[i][i] = above[i][i] = box[i];
}
