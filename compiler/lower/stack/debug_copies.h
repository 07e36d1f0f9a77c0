/* Debugging at -O0. Scalars must be in registers even then, for waits to be found. So each is also stored,
 * but never loaded, where a debugger expects it. */
#ifndef SWEMU_COMPILER_LOWER_STACK_DEBUG_COPIES_H
#define SWEMU_COMPILER_LOWER_STACK_DEBUG_COPIES_H

#include "compiler/lower/stack/locals.h"

void debug_copies_add(LLVMModuleRef module, const GPtrArray *locals);
void debug_copies_drop(LLVMModuleRef module);

#endif
