/* Holds back the heap blocks that were freed last, as AddressSanitizer does. Nothing else can be allocated in
 * their place, so any use of their bytes is a use after free. Any thread may call these. */
#ifndef SWEMU_CHECK_BASE_QUARANTINE_H
#define SWEMU_CHECK_BASE_QUARANTINE_H

#include "check/base/block.h"

typedef void deallocator(void *block);

/* Takes the block over, and calls `release` on it later. Returns false if it is too large to keep. */
bool quarantine_add(const struct memory_block *block, deallocator *release);

/* Releases the block that starts here, if it is held, so that the allocator sees a double free as one. */
void quarantine_release(const char *address);

/* Finds the block that holds the address. Otherwise it narrows `gap` until that holds none of them. */
bool quarantine_at(const char *address, struct memory_block *block, struct address_range *gap);

#endif
