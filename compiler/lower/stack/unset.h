/* Detects arithmetic on uninitialised scalars and vectors, as in `double sum; sum += x;`. They start at zero
 * here but not on the machine, and have no address for the checker to watch. So each gets an "is set" flag,
 * which travels through registers as MemorySanitizer's shadow values do. Only the checked body keeps the
 * flags. */
#ifndef SWEMU_COMPILER_LOWER_STACK_UNSET_H
#define SWEMU_COMPILER_LOWER_STACK_UNSET_H

#include "compiler/lower/stack/locals.h"

/* Before scalars go into registers. */
void unset_add_marks(LLVMModuleRef module, const GPtrArray *locals);

/* After that, this drops the marks whose variable is surely set: nearly all. */
void unset_prune_marks(LLVMModuleRef module);

/* Turns the marks into tests, for the checked body. The other bodies erase them. */
void unset_test_marks(LLVMModuleRef module, const GPtrArray *locals);

#endif
