/* Numbers the lines of main memory for the models of caches. Which lines compete for a set depends on their
 * addresses, and the host's addresses differ from run to run. So each block of memory gets its numbers when
 * the program first touches it, much as an operating system hands out pages. A block is a large one of the
 * heap, the static data, the main stack, or a page of anything else. Any thread may call these. */
#ifndef SWEMU_PROFILE_MEMORY_LINES_H
#define SWEMU_PROFILE_MEMORY_LINES_H

#include "profile/memory/blocks.h"

/* A block's numbers are consecutive, start at an even one, and touch no other block's. */
uint64_t line_number(const void *address);

/* Makes the whole block of the heap that holds the address bypass the slaves' caches, until it is freed.
 * Returns false if the address lies in no such block. */
bool lines_set_uncached(const void *address);
bool lines_are_uncached(const void *address);

/* From now on, `report` is told of all addresses that get other numbers, or become uncached. It runs on the
 * thread that makes the change, and must not allocate. */
void lines_report_changes(void (*report)(uintptr_t start, size_t bytes));

#endif
