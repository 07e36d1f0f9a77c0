#include "cases.h"

#ifdef __SWEMU_SLAVE__
__thread_local double in[N], out[N], pair[2][N / 4];
__thread_local volatile unsigned long get_reply, put_reply;
__thread_local int plain_reply;

KERNEL(read_before_wait)
{
    get_reply = 0;
    GET(a[ID], in, ROW, &get_reply); // note
    if (MENDED) WAIT(get_reply, 1);
    EACH(i, N) out[i] = 2 * in[i]; // error dma-not-waited read of in[0]
    WAIT(get_reply, 1);
    STORE(out, b[ID], ROW);
}

KERNEL(write_before_wait)
{
    double tile[N];
    volatile int reply = 0;
    GET(a[ID], tile, ROW, &reply); // note
    if (MENDED) WAIT(reply, 1);
    tile[N - 1] = 0; // error dma-not-waited write to tile[255]
    WAIT(reply, 1);
    STORE(tile, b[ID], ROW);
}

/* The barrier gives the transfer time to finish, so the result is right. */
KERNEL(barrier_is_no_wait)
{
    get_reply = 0;
    GET(a[ID], in, ROW, &get_reply); // note
    BARRIER();
    if (MENDED) WAIT(get_reply, 1);
    b[ID][0] = in[7] + 1; // error dma-not-waited in[7]
    WAIT(get_reply, 1);
}

KERNEL(source_changed)
{
    put_reply = 0;
    EACH(part, 4) {
        EACH(i, N / 4) out[i] = part + i; // error dma-not-waited write to out[0]
        PUT(out, &b[ID][part * N / 4], ROW / 4, &put_reply); // note
        if (MENDED) WAIT(put_reply, part + 1);
    }
    WAIT(put_reply, 4);
}

KERNEL(source_wiped_by_memset)
{
    FETCH(a[ID], in, ROW);
    put_reply = 0;
    PUT(in, b[ID], ROW, &put_reply); // note
    if (MENDED) WAIT(put_reply, 1);
    memset(in, 0, sizeof in); // error dma-not-waited in
    WAIT(put_reply, 1);
}

KERNEL(source_read_meanwhile)
{
    double sum = 0;
    FETCH(a[ID], in, ROW);
    put_reply = 0;
    PUT(in, b[ID], ROW / 2, &put_reply);
    PUT(in, &b[ID][N / 2], ROW / 2, &put_reply);
    EACH(i, N) sum += in[i];
    in[N - 1] = sum;
    WAIT(put_reply, 2);
}

KERNEL(double_buffer)
{
    volatile int got[2] = {0, 0}, sent[2] = {1, 1};
    GET(a[ID], pair[0], ROW / 4, &got[0]);
    EACH(step, 4) {
        int now = step & 1, next = !now;
        if (step < 3) {
            if (MENDED) WAIT(sent[next], 1);
            got[next] = 0;
            GET(&a[ID][(step + 1) * N / 4], pair[next], ROW / 4, &got[next]); // error dma-overlap pair
        }
        WAIT(got[now], 1);
        WAIT(sent[now], 1);
        EACH(i, N / 4) pair[now][i] *= 2;
        sent[now] = 0;
        PUT(pair[now], &b[ID][step * N / 4], ROW / 4, &sent[now]); // note
    }
    WAIT(sent[0], 1);
    WAIT(sent[1], 1);
}

KERNEL(two_gets_overlap)
{
    get_reply = 0;
    GET(a[ID], in, ROW / 2 + (MENDED ? 0 : 8), &get_reply); // note
    GET(b[ID], in + N / 2, ROW / 2, &get_reply); // error dma-overlap in
    WAIT(get_reply, 2);
}

KERNEL(two_puts_overlap)
{
    EACH(i, N) out[i] = i;
    put_reply = 0;
    PUT(out, b[ID], ROW, &put_reply); // note
    if (MENDED) WAIT(put_reply, 1);
    PUT(out + 9, b[ID], 16, &put_reply); // error dma-overlap b
    WAIT(put_reply, 2);
}

KERNEL(get_of_own_put)
{
    EACH(i, N) out[i] = i;
    put_reply = get_reply = 0;
    PUT(out, b[ID], ROW, &put_reply); // note
    if (MENDED) WAIT(put_reply, 1);
    GET(b[ID], in, ROW, &get_reply); // error dma-overlap b
    WAIT(get_reply, 1);
    WAIT(put_reply, 1);
}

KERNEL(load_of_own_put)
{
    EACH(i, N) out[i] = i;
    put_reply = 0;
    PUT(out, b[ID], ROW, &put_reply); // note
    if (MENDED) WAIT(put_reply, 1);
    in[0] = b[ID][3] + 1; // error dma-not-waited b
    WAIT(put_reply, 1);
}

KERNEL(fence_orders_transfers)
{
    get_reply = put_reply = 0;
    GET(a[ID], in, ROW, &get_reply);
    athread_dma_barrier();
    PUT(in, b[ID], ROW, &put_reply);
    WAIT(put_reply, 1);
}

KERNEL(interleaved_strides)
{
    EACH(i, N) out[i] = i;
    put_reply = 0;
    athread_put(PE_MODE, out, &b[ID][0], ROW / 4, &put_reply, 24, 8);
    athread_put(PE_MODE, out + N / 4, &b[ID][1], ROW / 4, &put_reply, 24, 8);
    athread_get(PE_MODE, &b[ID][2], in, ROW / 4, &put_reply, 0, 24, 8);
    WAIT(put_reply, 3);
}

KERNEL(wrong_word)
{
    get_reply = put_reply = 0;
    GET(a[ID], in, ROW, &get_reply);
    WAIT(get_reply, 1);
    GET(b[ID], out, ROW, &put_reply); // note
    WAIT(*(MENDED ? &put_reply : &get_reply), 1); // note
    b[ID][0] = in[0] + out[0]; // error dma-not-waited out[0]
    WAIT(put_reply, 1);
}

KERNEL(count_too_low)
{
    get_reply = 0;
    GET(a[ID], in, ROW, &get_reply);
    GET(b[ID], out, ROW, &get_reply); // note
    WAIT(get_reply, MENDED ? 2 : 1); // note
    b[ID][0] = out[0] + 1; // error dma-not-waited out[0]
}

/* Both transfers have finished by then, but the loop would have been content with one. */
KERNEL(count_too_low_by_luck)
{
    get_reply = 0;
    GET(a[ID], in, ROW, &get_reply);
    GET(b[ID], out, ROW, &get_reply); // note
    BARRIER();
    while ((MENDED ? 2 : 1) > get_reply); // note
    b[ID][0] = out[0] + 1; // error dma-not-waited out[0]
}

KERNEL(order_assumed)
{
    get_reply = put_reply = 0;
    GET(a[ID], in, ROW, &get_reply); // note
    GET(b[ID], out, ROW, MENDED ? &put_reply : &get_reply);
    while (get_reply < 1); // warning dma-order get_reply
    pair[0][0] = in[0] + 1; // note
    while (get_reply + put_reply < 2);
}

KERNEL(word_not_cleared)
{
    volatile int reply = 0;
    EACH(part, 2) {
        if (MENDED) reply = 0;
        GET(&a[ID][part * N / 2], in, ROW / 2, &reply); // note
        WAIT(reply, 1);
        b[ID][part] = in[0] + 1; // error dma-not-waited in[0]
    }
}

KERNEL(cleared_after_request)
{
    volatile int reply = 0;
    GET(a[ID], in, ROW, &reply); // note
    if (!MENDED) reply = 0; // error dma-reply-cleared reply
    WAIT(reply, 1);
}

KERNEL(one_cause_on_many_lines)
{
    get_reply = put_reply = 0;
    GET(a[ID], in, ROW, &get_reply); // note
    if (MENDED) WAIT(get_reply, 1);
    out[0] = in[0] + 1; // error dma-not-waited in[0]
    out[1] = in[1] + 1; // note
    PUT(in, b[ID], ROW, &put_reply);
    get_reply = 0;
    WAIT(put_reply, 1);
}

KERNEL(destination_polled)
{
    volatile double *last = &in[N - 1];
    *last = -1;
    get_reply = 0;
    GET(a[ID], in, ROW, &get_reply); // note
    if (MENDED) WAIT(get_reply, 1);
    while (*last < 0); // warning dma-not-waited polls in
    b[ID][0] = in[0] + 1;
    get_reply = 0;
}

/* Enough transfers for the index: they share a source, and each get has a reply word of its own. */
KERNEL(many_in_flight)
{
    volatile int replies[N] = {0};
    out[0] = put_reply = 0;
    EACH(i, N) {
        PUT(out, &b[ID][i], 8, &put_reply); // note
        GET(&a[ID][i], &in[i], 8, &replies[i]); // note
    }
    EACH(i, N - !MENDED) WAIT(replies[i], 1);
    EACH(i, N) out[1] = in[i] + 1; // error dma-not-waited in[255]
    if (MENDED) WAIT(put_reply, N);
    out[0] = 1; // error dma-not-waited out[0]
    WAIT(put_reply, N);
    out[0] = 2;
}

/* Each tile runs on into the next core's elements. Only the second kernel uses those. */
static void update_part(int used, const double *tile)
{
    double sum = 0;
    EACH(i, used) sum += tile[i];
    EACH(i, 6) out[i] = sum;
    if (MENDED) BARRIER();
    STORE(out, b[0] + 6 * ID, 48); // note
}

KERNEL(get_rounded_up)
{
    FETCH(b[0] + 6 * ID, in, 64); // warning race not seen to use
    update_part(6, in);
}

KERNEL(get_rounded_up_and_used)
{
    FETCH(b[0] + 6 * ID, in, 64); // error race b
    update_part(7, in);
}

KERNEL(last_put_never_waited)
{
    EACH(i, N) out[i] = i;
    put_reply = 0;
    PUT(out, b[ID], ROW, &put_reply); // error dma-never-waited to b
    if (MENDED) WAIT(put_reply, 1);
}

static void flush(double *to)
{
    double line[8];
    EACH(i, 8) line[i] = i;
    PUT(line, to, sizeof line, &put_reply); // error dma-never-waited b
    if (MENDED) WAIT(put_reply, 1);
}

KERNEL(buffer_gone_before_wait)
{
    put_reply = 0;
    flush(b[ID]);
    WAIT(put_reply, 1);
}

KERNEL(bare_wait)
{
    plain_reply = 0;
    GET(a[ID], in, ROW, &plain_reply);
    if (MENDED) dma_wait(&plain_reply, 1);
    else while (plain_reply != 1) {} // error dma-wait-not-volatile plain_reply
}

#if MENDED
static void await(volatile int *word)
#else
static void await(int *word)
#endif
{
    while (!*word); // error dma-wait-not-volatile reply
}

KERNEL(bare_wait_in_helper)
{
    int reply = 0;
    GET(a[ID], in, ROW, &reply);
    await(&reply); // note
}

KERNEL(plain_word_with_compiler_barrier)
{
    int reply = 0;
    GET(a[ID], in, ROW, &reply);
    while (reply != 1) asm volatile("memb" ::: "memory");
    GET(a[ID], out, ROW, &reply);
    while (reply != 2) asm volatile("" ::: "memory");
    GET(a[ID], pair, sizeof pair, &reply);
    athread_wait(&reply, 3);
    b[ID][0] = in[0] + out[0] + pair[1][1];
}

KERNEL(wait_in_assembly)
{
    int reply = 0, seen;
    GET(a[ID], in, ROW, &reply);
    asm volatile("1: ldw %0, 0(%1)\n beq %0, 1b" : "=&r"(seen) : "r"(&reply) : "memory");
    GET(a[ID], out, ROW, &reply);
    do asm volatile("ldw %0, 0(%1)" : "=r"(seen) : "r"(&reply));
    while (seen != 2);
    b[ID][0] = in[0] + out[0];
}

struct channel {
    volatile int replies;
    int requests;
};

static void drain(struct channel *channel)
{
    while (channel->replies != channel->requests);
    channel->replies = channel->requests = 0;
}

KERNEL(counted_requests)
{
    struct channel channel = {0, 0};
    EACH(round, 3) {
        EACH(part, ID % 4) GET(&a[ID][8 * part], in + 8 * part, 64, &channel.replies), channel.requests++;
        drain(&channel);
        EACH(i, ID % 4 * 8) out[i] = in[i] + round;
    }
}

KERNEL(descriptors)
{
    dma_desc get = 0, put = 0;
    volatile int reply = 0;
    dma_set_op(&get, DMA_GET);
    dma_set_size(&get, ROW);
    dma_set_reply(&get, &reply);
    put = get;
    dma_set_op(&put, DMA_PUT);
    dma(get, (long)(job->a + ID * N), (long)in); // note
    if (MENDED) dma_wait(&reply, 1);
    doublev4 v;
    simd_load(v, in + 4); // error dma-not-waited in
    dma_wait(&reply, 1);
    simd_store(v * v, in);
    dma(put, (long)(job->b + ID * N), (long)in);
    dma_wait(&reply, 2);
}

KERNEL(other_shapes_of_wait)
{
    volatile int replies[3] = {0};
    int seen, sum = 0;
    EACH(k, 3) GET(&a[ID][k * 8], in + k * 8, 64, &replies[k]);
    do seen = replies[0]; while (seen == 0);
    b[ID][0] = in[0] + 1;
    for (;;) {
        if (replies[1] >= 1 && replies[2] >= 1) break;
        sum++;
    }
    b[ID][1] = in[8] + in[16];
    EACH(k, 200) GET(&a[ID][k], out + k, 8, &replies[0]);
    while (replies[0] <= 200);
    b[ID][2] = out[0] + out[199];
}
#endif
