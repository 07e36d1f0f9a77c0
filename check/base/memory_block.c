#include "check/base/memory_block.h"

atomic_uint block_generation;

const struct memory_block *block_search(const struct memory_block *blocks, size_t count, const char *address,
                                        struct address_range *gap)
{
    for (const struct memory_block *block = blocks; block < blocks + count; block++) {
        if (block_holds(block, address)) {
            return block;
        }
        if (block->address > address && block->address < gap->end) {
            gap->end = block->address;
        } else if (block->bytes && block->address < address && block->address + block->bytes > gap->start) {
            gap->start = block->address + block->bytes;
        }
    }
    return NULL;
}
