#include "profile/memory.h"

#include <sys/param.h>

bool transfer_writes(const struct transfer *transfer)
{
    return transfer->op == TRANSFER_PUT || transfer->op == TRANSFER_PUT_PHYSICAL;
}

static ticks_t line_ticks(bool writes)
{
    return writes ? TICKS(LINE_WRITE_CYCLES) : TICKS(LINE_READ_CYCLES);
}

/* How many units of that size the bytes cover only in part: 0, 1 or 2. */
static unsigned partial_units(uintptr_t start, uintptr_t end, size_t unit_bytes)
{
    unsigned ends = (start % unit_bytes != 0) + (end % unit_bytes != 0);
    return start / unit_bytes == (end - 1) / unit_bytes ? ends != 0 : ends;
}

static ticks_t block_ticks(uintptr_t start, uintptr_t end, bool writes, uintptr_t *previous_line)
{
    uintptr_t first = start / LINE_BYTES;
    uintptr_t last = (end - 1) / LINE_BYTES;
    ticks_t ticks = (last - first + 1) * line_ticks(writes);
    if (first == last && first == *previous_line) {
        ticks += TICKS(LINE_REPEAT_CYCLES);
    }
    if (writes) {
        ticks += partial_units(start, end, SECTOR_BYTES) * TICKS(SECTOR_MERGE_CYCLES);
        ticks += first != last && partial_units(start, end, LINE_BYTES) ? TICKS(BLOCK_SPLIT_CYCLES) : 0;
    }
    *previous_line = last;
    return ticks;
}

static ticks_t request_ticks(uintptr_t start, size_t bytes, size_t block_bytes, ptrdiff_t pitch, bool writes)
{
    ticks_t ticks = TICKS(REQUEST_CYCLES);
    uintptr_t previous_line = UINTPTR_MAX;
    uintptr_t block = start;
    uintptr_t end = start;
    for (size_t done = 0; done < bytes; done += block_bytes, block += pitch) {
        end = block + MIN(block_bytes, bytes - done);
        ticks += block_ticks(block, end, writes, &previous_line);
    }
    return ticks + (writes ? partial_units(start, end, LINE_BYTES) * TICKS(RAGGED_END_CYCLES) : 0);
}

struct service memory_service(const struct transfer *transfer)
{
    bool writes = transfer_writes(transfer);
    size_t bytes = transfer->bytes;
    size_t block_bytes = transfer_is_strided(transfer) ? (size_t)transfer->block_bytes : bytes;
    ptrdiff_t pitch = (ptrdiff_t)block_bytes + transfer->gap_bytes;
    return (struct service){
        .ticks = request_ticks((uintptr_t)transfer->memory, bytes, block_bytes, pitch, writes),
        .aligned_ticks = request_ticks(0, bytes, block_bytes, roundup(block_bytes, LINE_BYTES), writes),
        .bulk_ticks = bytes * line_ticks(writes) / LINE_BYTES,
        .blocks = howmany(bytes, block_bytes),
    };
}

ticks_t memory_transfer(struct controller *controller, const struct transfer *transfer, ticks_t service_ticks,
                        ticks_t now, ticks_t *port_free)
{
    ticks_t begin = MAX(now, controller->free_for_transfers);
    controller->free_for_transfers = begin + service_ticks;
    ticks_t port_ticks = howmany(transfer_ldm_bytes(transfer), LINE_BYTES) * TICKS(PORT_LINE_CYCLES);
    *port_free = MAX(MAX(begin, *port_free) + port_ticks, controller->free_for_transfers);
    return *port_free + TICKS(MEMORY_LATENCY_CYCLES) +
           (transfer->mode == MODE_PE ? 0 : TICKS(BROADCAST_CYCLES));
}

ticks_t memory_latency(uint64_t loads, uint64_t stores)
{
    return loads * TICKS(MEMORY_LATENCY_CYCLES) + stores * TICKS(STORE_LATENCY_CYCLES);
}

/* Each access costs the controller what a block within one line does. It overtakes the transfers that are
 * waiting, and delays later ones. */
ticks_t memory_direct(struct controller *controller, uint64_t loads, uint64_t stores, ticks_t now,
                      ticks_t compute_ticks)
{
    ticks_t service_ticks =
        loads * line_ticks(false) + stores * (line_ticks(true) + TICKS(SECTOR_MERGE_CYCLES));
    controller->free_for_direct = MAX(now, controller->free_for_direct) + service_ticks;
    controller->free_for_transfers = MAX(now, controller->free_for_transfers) + service_ticks;
    ticks_t unhindered = now + compute_ticks + memory_latency(loads, stores);
    return MAX(unhindered, controller->free_for_direct) - now - compute_ticks;
}

ticks_t memory_atomic(struct controller *controller, ticks_t now)
{
    memory_direct(controller, 1, 1, now, 0);
    return controller->free_for_direct - now + memory_latency(1, 0);
}
