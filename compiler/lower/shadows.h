/* Debugging at -O0. Scalars must be in registers even then, for waits to be found. So each is also stored,
 * but never loaded, where a debugger expects it. */
#ifndef SWEMU_COMPILER_LOWER_SHADOWS_H
#define SWEMU_COMPILER_LOWER_SHADOWS_H

#include "compiler/lower/locals.h"

void shadows_add(LLVMModuleRef module, const GPtrArray *locals);
void shadows_drop(LLVMModuleRef module);
bool shadows_is_store(LLVMValueRef instruction);

#endif
