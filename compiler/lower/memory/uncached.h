/* The keyword __uncached, which reaches the IR as an annotation. Only the checker cares about it. */
#ifndef SWEMU_COMPILER_LOWER_MEMORY_UNCACHED_H
#define SWEMU_COMPILER_LOWER_MEMORY_UNCACHED_H

#include "compiler/ir/ir.h"

/* Lists the module's __uncached variables as abi/uncached.h says, and removes all annotations, which would
 * hide locals and members from later phases. */
void uncached_list(LLVMModuleRef module);

#endif
