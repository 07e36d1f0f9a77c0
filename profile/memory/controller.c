#include "profile/memory/controller.h"

#include <sys/param.h>

static ticks_t line_ticks(bool writes)
{
    return writes ? this_chip->costs->line_write_ticks : this_chip->costs->line_read_ticks;
}

/* Sizes of lines and sectors are powers of two, and a division by a variable would be slow here. */
static uintptr_t unit_of(uintptr_t address, size_t unit_bytes)
{
    return address >> __builtin_ctzl(unit_bytes);
}

/* How many units of that size the range covers only in part: 0, 1 or 2. */
static unsigned partial_units(uintptr_t start, uintptr_t end, size_t unit_bytes)
{
    unsigned ends = ((start & (unit_bytes - 1)) != 0) + ((end & (unit_bytes - 1)) != 0);
    return (start ^ (end - 1)) < unit_bytes ? ends != 0 : ends;
}

static ticks_t request_ticks(uintptr_t start, size_t bytes, size_t block_bytes, ptrdiff_t pitch, bool writes)
{
    const struct chip_costs *costs = this_chip->costs;
    ticks_t ticks = writes ? costs->put_request_ticks : costs->get_request_ticks;
    uintptr_t previous_line = UINTPTR_MAX;
    uintptr_t block = start;
    uintptr_t end = start;
    for (size_t done = 0; done < bytes; done += block_bytes, block += pitch) {
        end = block + MIN(block_bytes, bytes - done);
        uintptr_t first = unit_of(block, costs->line_bytes);
        uintptr_t last = unit_of(end - 1, costs->line_bytes);
        ticks += (last - first + 1) * line_ticks(writes);
        ticks += first == last && first == previous_line ? costs->line_repeat_ticks : 0;
        if (writes) {
            ticks += partial_units(block, end, costs->sector_bytes) * costs->sector_merge_ticks;
            unsigned partial_lines = partial_units(block, end, costs->line_bytes);
            ticks += partial_lines * costs->line_merge_ticks;
            ticks += first != last && partial_lines ? costs->block_split_ticks : 0;
        }
        previous_line = last;
    }
    return ticks + (writes ? partial_units(start, end, costs->line_bytes) * costs->ragged_end_ticks : 0);
}

static size_t lines_for(size_t bytes)
{
    return unit_of(bytes + this_chip->costs->line_bytes - 1, this_chip->costs->line_bytes);
}

struct service memory_service(const struct transfer *transfer)
{
    bool writes = transfer->op == TRANSFER_PUT;
    size_t bytes = transfer->bytes;
    size_t block_bytes = transfer_is_strided(transfer) ? (size_t)transfer->block_bytes : bytes;
    ptrdiff_t pitch = (ptrdiff_t)block_bytes + transfer->gap_bytes;
    return (struct service){
        .ticks = request_ticks((uintptr_t)transfer->memory, bytes, block_bytes, pitch, writes),
        .aligned_ticks = request_ticks(0, bytes, block_bytes,
                                       lines_for(block_bytes) * this_chip->costs->line_bytes, writes),
        .bulk_ticks = unit_of(bytes * line_ticks(writes), this_chip->costs->line_bytes),
        .blocks = howmany(bytes, block_bytes),
    };
}

ticks_t memory_transfer(struct controller *controller, const struct transfer *transfer, ticks_t service_ticks,
                        ticks_t now, ticks_t *port_free)
{
    ticks_t begin = MAX(now, controller->free_for_transfers);
    controller->free_for_transfers = begin + service_ticks;
    ticks_t port_ticks = lines_for(transfer_ldm_bytes(transfer)) * this_chip->costs->port_line_ticks;
    *port_free = MAX(MAX(begin, *port_free) + port_ticks, controller->free_for_transfers);
    return *port_free +
           (transfer->op == TRANSFER_PUT ? this_chip->costs->put_latency_ticks
                                         : this_chip->costs->load_latency_ticks) +
           (transfer->mode == MODE_PE ? 0 : this_chip->costs->broadcast_ticks);
}

/* Each access costs the controller what a block within one line does. */
void controller_init(struct controller *controller)
{
    const struct chip_costs *costs = this_chip->costs;
    size_t lines = lines_for(costs->data_cache.line_bytes);
    *controller = (struct controller){
        .load_ticks = line_ticks(false),
        .store_ticks = line_ticks(true) + costs->line_merge_ticks + costs->sector_merge_ticks,
        .miss_ticks = lines * line_ticks(false),
        .write_back_ticks = lines * line_ticks(true),
    };
}
