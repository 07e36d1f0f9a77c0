#include "dma/placement.h"

#include "engine/lock.h"

#include <string.h>

enum {
    ROW_UNIT_BYTES = 16,
    PREFETCH_BYTES = 2048,
};

static bool is_strided(const struct transfer *transfer)
{
    return transfer->gap_bytes != 0 && transfer->block_bytes > 0 && transfer->block_bytes < transfer->bytes;
}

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
    size_t unit = dealt_bytes(transfer);
    size_t columns = unit ? ((size_t)transfer->bytes + unit - 1) / unit : CHIP_SIDE;
    return rows_of(issuer, transfer) * (columns < CHIP_SIDE ? (1U << columns) - 1 : 0xff);
}

static size_t least(size_t left, size_t right)
{
    return left < right ? left : right;
}

size_t transfer_ldm_bytes(const struct transfer *transfer)
{
    size_t bytes = (size_t)transfer->bytes;
    size_t unit = dealt_bytes(transfer);
    size_t round = unit * CHIP_SIDE;
    return unit ? bytes / round * unit + least(bytes % round, unit) : bytes;
}

void transfer_visit(const struct core *issuer, const struct transfer *transfer,
                    void (*visit)(const struct piece *piece, void *context), void *context)
{
    size_t bytes = (size_t)transfer->bytes;
    size_t block = is_strided(transfer) ? (size_t)transfer->block_bytes : bytes;
    size_t unit = dealt_bytes(transfer);
    uint64_t everyone = transfer_cores(issuer, transfer);
    for (size_t done = 0; done < bytes;) {
        struct piece piece = {
            .memory = transfer->memory + done + (ptrdiff_t)(done / block) * transfer->gap_bytes,
            .bytes = least(block - done % block, bytes - done),
        };
        uint64_t cores = everyone;
        size_t offset = done;
        if (unit) {
            piece.bytes = least(piece.bytes, unit - done % unit);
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
    memcpy(piece->ldm, piece->memory, piece->bytes);
}

static void copy_out(const struct piece *piece, void *unused)
{
    (void)unused;
    memcpy(piece->memory, piece->ldm, piece->bytes);
}

/* The host's prefetcher does not follow a stride across pages, so the blocks ahead are asked for. */
static inline __attribute__((always_inline)) void copy_blocks(char *memory, ptrdiff_t pitch, char *ldm,
                                                              size_t block, size_t count, bool is_get)
{
    size_t ahead = least(PREFETCH_BYTES / (block + CACHE_LINE_BYTES) + 1, count);
    for (size_t i = 0; i < count + ahead; i++) {
        for (size_t at = 0; i < count && at < least(block, PREFETCH_BYTES); at += CACHE_LINE_BYTES) {
            __builtin_prefetch(memory + (ptrdiff_t)i * pitch + at);
        }
        if (i >= ahead) {
            char *far = memory + (ptrdiff_t)(i - ahead) * pitch;
            char *near = ldm + (i - ahead) * block;
            memcpy(is_get ? near : far, is_get ? far : near, block);
        }
    }
}

void transfer_copy(const struct core *issuer, const struct transfer *transfer)
{
    bool is_get = transfer->op == TRANSFER_GET;
    if (transfer->mode != MODE_PE) {
        transfer_visit(issuer, transfer, is_get ? copy_in : copy_out, NULL);
        return;
    }
    struct piece rest = {.memory = transfer->memory, .ldm = transfer->ldm, .bytes = (size_t)transfer->bytes};
    if (is_strided(transfer)) {
        size_t block = (size_t)transfer->block_bytes;
        size_t count = (uint32_t)transfer->bytes / (uint32_t)block;
        ptrdiff_t pitch = (ptrdiff_t)block + transfer->gap_bytes;
        /* A column of scalars is common, and a call for each would take longer than the copy. */
        if (block == sizeof(double)) {
            copy_blocks(rest.memory, pitch, rest.ldm, sizeof(double), count, is_get);
        } else if (block == sizeof(float)) {
            copy_blocks(rest.memory, pitch, rest.ldm, sizeof(float), count, is_get);
        } else {
            copy_blocks(rest.memory, pitch, rest.ldm, block, count, is_get);
        }
        rest.memory += (ptrdiff_t)count * pitch;
        rest.ldm += count * block;
        rest.bytes -= count * block;
    }
    (is_get ? copy_in : copy_out)(&rest, NULL);
}
