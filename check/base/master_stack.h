/* The locals on the masters' stacks whose addresses may reach a kernel: those that are live, and the last few
 * that have ended. Only a master changes its own list. Any thread may look an address up. */
#ifndef SWEMU_CHECK_BASE_MASTER_STACK_H
#define SWEMU_CHECK_BASE_MASTER_STACK_H

#include "check/base/memory_block.h"

bool master_stack_live_at(const char *address, struct memory_block *local);

/* Finds a local that has ended, and whose place no live one has taken. Otherwise it narrows `gap`, which
 * holds the address, until that holds no such local. */
bool master_stack_ended_at(const char *address, struct memory_block *local, struct address_range *gap);

#endif
