/* Where each byte of a transfer goes, and the copying of it. */
#include "dma/transfer.h"

#include "engine/host/host.h"

#include <string.h>
#include <sys/param.h>

enum {
    ROW_UNIT_BYTES = 16,
    VECTOR_BYTES = 32,
    SHORT_BYTES = 1024,
    HISTORY = 16,
    INTO_SECOND_CACHE = 2, /* a locality of __builtin_prefetch */
};

/* How many bytes one core gets before the next column's turn; 0 if the stream is not dealt out. */
static size_t dealt_bytes(const struct transfer *transfer)
{
    if (transfer->mode == MODE_RANK) {
        return (size_t)(transfer->block_bytes > 0 ? transfer->block_bytes : transfer->bytes);
    }
    return transfer->mode == MODE_ROW || transfer->mode == MODE_BROW ? ROW_UNIT_BYTES : 0;
}

static uint64_t rows_of(const struct core *issuer, const struct transfer *transfer)
{
    bool by_mask = transfer->mode == MODE_BCAST || transfer->mode == MODE_BROW;
    return cores_in_column(0, by_mask ? transfer->mask : 1U << issuer->number / CHIP_SIDE);
}

uint64_t transfer_cores(const struct core *issuer, const struct transfer *transfer)
{
    if (transfer->mode == MODE_PE) {
        return core_bit(issuer->number);
    }
    if (transfer->mode >= MODE_PEERS) {
        return transfer->peers & ~(transfer->skips_issuer ? core_bit(issuer->number) : 0);
    }
    size_t unit = dealt_bytes(transfer);
    size_t columns = unit ? ((size_t)transfer->bytes + unit - 1) / unit : CHIP_SIDE;
    return rows_of(issuer, transfer) * (columns < CHIP_SIDE ? (1U << columns) - 1 : 0xff);
}

size_t transfer_ldm_bytes(const struct transfer *transfer)
{
    size_t bytes = (size_t)transfer->bytes;
    size_t unit = dealt_bytes(transfer);
    size_t round = unit * CHIP_SIDE;
    return unit ? bytes / round * unit + MIN(bytes % round, unit) : bytes;
}

/* The issuer comes last, since its copy may overwrite the source. */
static void visit_peers(const struct core *issuer, const struct transfer *transfer,
                        void (*visit)(const struct piece *piece, void *context), void *context)
{
    uint64_t own = core_bit(issuer->number);
    for (uint64_t cores = transfer->bytes ? transfer_cores(issuer, transfer) : 0; cores;) {
        int number = __builtin_ctzll(cores == own ? own : cores & ~own);
        cores &= ~core_bit(number);
        struct core *peer = issuer->group->cores[number];
        visit(&(struct piece){transfer->ldm, peer, core_translate(issuer, transfer->memory, peer),
                              (size_t)transfer->bytes},
              context);
    }
}

void transfer_visit(const struct core *issuer, const struct transfer *transfer,
                    void (*visit)(const struct piece *piece, void *context), void *context)
{
    if (transfer_is_rma(transfer)) {
        visit_peers(issuer, transfer, visit, context);
        return;
    }
    size_t bytes = (size_t)transfer->bytes;
    size_t block = transfer_is_strided(transfer) ? (size_t)transfer->block_bytes : bytes;
    size_t unit = dealt_bytes(transfer);
    uint64_t everyone = transfer_cores(issuer, transfer);
    for (size_t done = 0; done < bytes;) {
        struct piece piece = {
            .memory = transfer->memory + done + (ptrdiff_t)(done / block) * transfer->gap_bytes,
            .bytes = MIN(block - done % block, bytes - done),
        };
        uint64_t cores = everyone;
        size_t offset = done;
        if (unit) {
            piece.bytes = MIN(piece.bytes, unit - done % unit);
            cores = rows_of(issuer, transfer) << done / unit % CHIP_SIDE;
            offset = done / (unit * CHIP_SIDE) * unit + done % unit;
        }
        while (cores) {
            piece.core = issuer->group->cores[cores_take(&cores)];
            piece.ldm = core_translate(issuer, transfer->ldm + offset, piece.core);
            visit(&piece, context);
        }
        done += piece.bytes;
    }
}

static void copy_in(const struct piece *piece, void *unused)
{
    (void)unused;
    memmove(piece->ldm, piece->memory, piece->bytes);
}

static void copy_out(const struct piece *piece, void *unused)
{
    (void)unused;
    memmove(piece->memory, piece->ldm, piece->bytes);
}

struct blocks {
    char *to;
    const char *from;
    ptrdiff_t to_pitch;
    ptrdiff_t from_pitch;
    size_t bytes;
    size_t count;
};

static inline __attribute__((always_inline)) void copy_blocks(struct blocks blocks, size_t bytes)
{
    for (; blocks.count > 0; blocks.count--, blocks.to += blocks.to_pitch, blocks.from += blocks.from_pitch) {
        memcpy(blocks.to, blocks.from, bytes);
    }
}

/* A loop over tiles repeats a few transfers, each a fixed step on from the round before. Returns this one's
 * step, or 0 if the core's last ones show none. */
static ptrdiff_t step_of(const char *memory)
{
    static _Thread_local uintptr_t starts[HISTORY];
    static _Thread_local unsigned count;
    ptrdiff_t step = 0;
    for (unsigned period = 1; period <= HISTORY / 2 && !step; period++) {
        uintptr_t before = starts[(count - period) % HISTORY];
        if ((uintptr_t)memory - before == before - starts[(count - 2 * period) % HISTORY]) {
            step = (ptrdiff_t)((uintptr_t)memory - before);
        }
    }
    starts[count++ % HISTORY] = (uintptr_t)memory;
    return step;
}

/* For blocks too short to pay for a call. The host's prefetcher does not follow a stride across pages, so
 * main memory is asked for on the way: the tile that is likely to come, or else the blocks ahead in this one.
 */
HOST_WIDE static void copy_short_blocks(struct blocks blocks, const char *memory, ptrdiff_t pitch)
{
    typedef char vector_t __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
    size_t last = blocks.bytes - VECTOR_BYTES;
    ptrdiff_t step = step_of(memory);
    size_t lead = step ? 0 : blocks.bytes > 128 ? 8 : 16;
    memory += step;
    for (size_t i = 0; i < blocks.count;
         i++, blocks.to += blocks.to_pitch, blocks.from += blocks.from_pitch) {
        const char *ahead = memory + (ptrdiff_t)(i + lead < blocks.count ? i + lead : i) * pitch;
        size_t at = 0;
        for (; at + VECTOR_BYTES <= last; at += 2 * VECTOR_BYTES) {
            __builtin_prefetch(ahead + at, 0, INTO_SECOND_CACHE);
            *(vector_t *)(blocks.to + at) = *(const vector_t *)(blocks.from + at);
            *(vector_t *)(blocks.to + at + VECTOR_BYTES) =
                *(const vector_t *)(blocks.from + at + VECTOR_BYTES);
        }
        if (at < blocks.bytes) {
            __builtin_prefetch(ahead + last, 0, INTO_SECOND_CACHE);
            at = MIN(at, last);
            *(vector_t *)(blocks.to + at) = *(const vector_t *)(blocks.from + at);
            *(vector_t *)(blocks.to + last) = *(const vector_t *)(blocks.from + last);
        }
    }
}

void transfer_copy(const struct core *issuer, const struct transfer *transfer)
{
    bool is_get = transfer->op == TRANSFER_GET;
    if (transfer->mode != MODE_PE) {
        transfer_visit(issuer, transfer, is_get != transfer_is_rma(transfer) ? copy_in : copy_out, NULL);
        return;
    }
    struct piece rest = {.memory = transfer->memory, .ldm = transfer->ldm, .bytes = (size_t)transfer->bytes};
    if (transfer_is_strided(transfer)) {
        size_t block = (size_t)transfer->block_bytes;
        size_t count = (uint32_t)transfer->bytes / (uint32_t)block;
        ptrdiff_t pitch = (ptrdiff_t)block + transfer->gap_bytes;
        struct blocks blocks =
            is_get ? (struct blocks){rest.ldm, rest.memory, (ptrdiff_t)block, pitch, block, count}
                   : (struct blocks){rest.memory, rest.ldm, pitch, (ptrdiff_t)block, block, count};
        if (block >= VECTOR_BYTES && block <= SHORT_BYTES && host_is_wide()) {
            copy_short_blocks(blocks, rest.memory, pitch);
        } else if (block == sizeof(double)) {
            copy_blocks(blocks, sizeof(double)); /* a column of scalars */
        } else if (block == sizeof(float)) {
            copy_blocks(blocks, sizeof(float));
        } else {
            copy_blocks(blocks, block);
        }
        rest.memory += (ptrdiff_t)count * pitch;
        rest.ldm += count * block;
        rest.bytes -= count * block;
    }
    (is_get ? copy_in : copy_out)(&rest, NULL);
}
