#include "slave/sw26010/descriptor.h"

#include "ldm/address.h"

static unsigned field(uint64_t word, int first_bit, int bits)
{
    return (unsigned)(word >> first_bit & ((UINT64_C(1) << bits) - 1));
}

void descriptor_unpack(struct transfer *transfer, uint64_t low, uint64_t high, uintptr_t reply)
{
    transfer->bytes = (int32_t)field(low, 0, 24);
    transfer->block_bytes = (int32_t)field(low, 32, 20);
    transfer->op = (int)field(low, 56, 4);
    transfer->mode = (int)field(low, 60, 4);
    transfer->mask = (uint8_t)field(high, 24, 8);
    transfer->gap_bytes = (int32_t)field(high, 32, 32);
    /* Code that packs a descriptor by itself leaves only the hardware's 16 bits of the address. */
    unsigned reply_bits = field(high, 0, 16);
    bool is_whole = (uint16_t)reply == reply_bits;
    transfer->reply = reply == SWEMU_REPLY_UNKNOWN ? ldm_widen(reply_bits)
                                                   : (void *)(is_whole ? reply : (uintptr_t)reply_bits);
}
