/* Which cores an RMA request or a broadcast reaches. */
#include "engine/fault/fault.h"
#include "slave/sw26010pro/transfer.h"

enum {
    ALL = 0xff
};

struct transfer *transfer_to_peer(struct transfer *transfer, int peer)
{
    if (UNLIKELY(peer < 0 || peer >= CHIP_CORES)) {
        fault_raise(KIND_RMA_PEER, transfer->site, "the peer is a CRTS_tid: RMA stays inside one core group",
                    "RMA with the peer %d, which is not between 0 and 63", peer);
    }
    transfer->peers = core_bit(peer);
    return transfer;
}

static unsigned checked_mask(const struct transfer *transfer, int mask, const char *line)
{
    /* A char that holds the mask arrives with its sign extended. */
    if (mask == 0 || mask < INT8_MIN || mask > ALL) {
        fault_raise(transfer_is_rma(transfer) ? KIND_RMA_PEER : KIND_DMA_DESCRIPTOR, transfer->site,
                    "set one bit for each of them that receives; 0xff is all eight",
                    "%s with the mask %#x, which is no set of %ss",
                    transfer_is_rma(transfer) ? "RMA multicast" : "DMA broadcast", (unsigned)mask, line);
    }
    return (unsigned)mask & ALL;
}

static uint64_t receivers_of(const struct transfer *transfer, int receivers, int mask)
{
    switch (receivers) {
    case SWEMU_TO_ROW:
        return cores_in_row(this_core->number / CHIP_SIDE, ALL);
    case SWEMU_TO_COLUMN:
        return cores_in_column(this_core->number % CHIP_SIDE, ALL);
    case SWEMU_TO_ROWS:
        return cores_in_column(0, checked_mask(transfer, mask, "row")) * ALL;
    case SWEMU_TO_COLUMNS:
        return cores_in_column(0, ALL) * checked_mask(transfer, mask, "column");
    default:
        return UINT64_MAX;
    }
}

struct transfer *transfer_to_many(struct transfer *transfer, int receivers, int mask)
{
    transfer->peers = receivers_of(transfer, receivers & ~SWEMU_NOT_TO_SENDER, mask);
    transfer->skips_issuer = receivers & SWEMU_NOT_TO_SENDER;
    if (!transfer_is_rma(transfer)) {
        transfer->mode = MODE_PEERS;
    }
    return transfer;
}

bool transfer_is_root(int receivers, int root, site_t site)
{
    receivers &= ~SWEMU_NOT_TO_SENDER;
    int count = receivers == SWEMU_TO_ARRAY ? CHIP_CORES : CHIP_SIDE;
    if (root < 0 || root >= count) {
        fault_raise(KIND_RMA_PEER, site,
                    "the root of a row is a CRTS_cid, of a column a CRTS_rid, and of the array a CRTS_tid",
                    "RMA broadcast with the root %d, which is not between 0 and %d", root, count - 1);
    }
    return root == (receivers == SWEMU_TO_COLUMN ? this_core->number / CHIP_SIDE : this_core->number % count);
}
