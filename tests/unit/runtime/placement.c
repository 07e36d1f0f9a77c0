/* Seeded transfers in every mode, against a model that moves one byte at a time. */
#include "kernel_test.h"

enum {
    BUFFER_BYTES = 2048,
    MEMORY_BYTES = 128 * 1024,
    TRANSFERS = 600,
};

static struct {
    int issuer, mode, is_get, bytes, gap, block, mask, memory_offset, ldm_offset;
} request;

static __thread_local unsigned char buffer[BUFFER_BYTES] __attribute__((aligned(32)));
static __thread_local volatile int reply;

static unsigned char memory[MEMORY_BYTES] __attribute__((aligned(32)));
static unsigned char scratchpads[64][BUFFER_BYTES];
static int replies[64];

static unsigned char model_memory[MEMORY_BYTES];
static unsigned char model_scratchpads[64][BUFFER_BYTES];

static void transfer(void)
{
    memcpy(buffer, scratchpads[_MYID], sizeof buffer);
    reply = 0;
    athread_syn(ARRAY_SCOPE, 0xffff);
    unsigned char *far = memory + request.memory_offset;
    unsigned char *near = buffer + request.ldm_offset;
    if (_MYID == request.issuer && request.is_get) {
        athread_get(request.mode, far, near, request.bytes, &reply, (char)request.mask, request.gap,
                    request.block);
    } else if (_MYID == request.issuer) {
        athread_put(request.mode, near, far, request.bytes, &reply, request.gap, request.block);
    }
    athread_syn(ARRAY_SCOPE, 0xffff);
    memcpy(scratchpads[_MYID], buffer, sizeof buffer);
    replies[_MYID] = reply;
}

static int takes_byte(int core, int byte, int *offset)
{
    int in_mask = request.mask >> core / 8 & 1;
    int in_row = core / 8 == request.issuer / 8;
    int unit = request.mode == RANK_MODE ? request.block : 16;
    *offset = byte;
    if (request.mode == PE_MODE || request.mode == BCAST_MODE) {
        return request.mode == PE_MODE ? core == request.issuer : in_mask;
    }
    *offset = byte / unit / 8 * unit + byte % unit;
    return byte / unit % 8 == core % 8 && (request.mode == BROW_MODE ? in_mask : in_row);
}

static void model(void)
{
    for (int byte = 0; byte < request.bytes; byte++) {
        int gaps = request.block ? byte / request.block : 0;
        unsigned char *far = &model_memory[request.memory_offset + byte + gaps * request.gap];
        for (int core = 0, offset; core < 64; core++) {
            if (takes_byte(core, byte, &offset)) {
                unsigned char *near = &model_scratchpads[core][request.ldm_offset + offset];
                *(request.is_get ? near : far) = *(request.is_get ? far : near);
            }
        }
    }
}

static void draw_request(uint64_t *seed)
{
    request.issuer = draw(seed, 64);
    request.mode = draw(seed, 5);
    request.is_get = request.mode == BCAST_MODE || request.mode == BROW_MODE || draw(seed, 2);
    int by_row = request.mode == ROW_MODE || request.mode == BROW_MODE;
    request.bytes = by_row ? 128 * (1 + draw(seed, 12)) : 4 * (1 + draw(seed, 384));
    request.block = request.mode == RANK_MODE || draw(seed, 4) ? 4 * (1 + draw(seed, 140)) : 0;
    request.gap = draw(seed, 3) ? 4 * draw(seed, 30) : 0;
    if (draw(seed, 5) == 0) {
        request.gap = -2 * request.block - request.gap; /* blocks that walk downwards */
    }
    request.mask = 1 + draw(seed, 255);
    request.memory_offset = MEMORY_BYTES / 2 + 4 * draw(seed, 64);
    request.ldm_offset = 4 * draw(seed, 128);
}

static void scramble(void *bytes, size_t count, uint64_t *seed)
{
    for (size_t i = 0; i < count; i++) {
        ((unsigned char *)bytes)[i] = (unsigned char)draw(seed, 256);
    }
}

static void every_byte_goes_where_the_model_puts_it(void **state)
{
    uint64_t seed = 1;
    for (int i = 0; i < TRANSFERS; i++) {
        if (i % 20 == 0) {
            scramble(memory, sizeof memory, &seed);
            scramble(scratchpads, sizeof scratchpads, &seed);
            memcpy(model_memory, memory, sizeof memory);
            memcpy(model_scratchpads, scratchpads, sizeof scratchpads);
        }
        draw_request(&seed);
        model();
        run_kernel(transfer);
        if (memcmp(memory, model_memory, sizeof memory) != 0 ||
            memcmp(scratchpads, model_scratchpads, sizeof scratchpads) != 0) {
            fail_msg("transfer %d: mode %d, get %d, %d bytes, block %d, gap %d", i, request.mode,
                     request.is_get, request.bytes, request.block, request.gap);
        }
        for (int core = 0; core < 64; core++) {
            assert_int_equal(replies[core], core == request.issuer);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_byte_goes_where_the_model_puts_it)};
    return cmocka_run_group_tests(tests, start_cores, NULL);
}
