/* Keeps variables visible to a debugger at -O0. The wait analysis needs scalars in registers even then. So
 * each store to one is repeated, as a volatile store, to a stack slot that the debug information names and
 * nothing loads. */
#ifndef SWEMU_COMPILER_LOWER_STACK_DEBUG_COPIES_H
#define SWEMU_COMPILER_LOWER_STACK_DEBUG_COPIES_H

#include "compiler/lower/stack/locals.h"

void debug_copies_add(LLVMModuleRef module, const GPtrArray *locals);
void debug_copies_drop(LLVMModuleRef module);

#endif
