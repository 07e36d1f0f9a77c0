/* Tells the checker of the master's locals whose addresses may reach a kernel, and of their end. It is for
 * the checked body alone, and must run before the hooks of accesses take those addresses too. */
#ifndef SWEMU_COMPILER_LOWER_STACK_MASTER_LOCALS_H
#define SWEMU_COMPILER_LOWER_STACK_MASTER_LOCALS_H

#include "compiler/lower/stack/locals.h"

void master_locals_announce(LLVMModuleRef module, const GPtrArray *locals);

#endif
