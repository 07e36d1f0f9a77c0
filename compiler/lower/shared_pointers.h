/* Shared variables that hold LDM addresses. On the machine every core that runs `buffer = ldm_malloc(n)`
 * stores the same address, so it does no harm that `buffer` is shared. Here each core stores another, and so
 * a core turns whichever it reads back into its own. */
#ifndef SWEMU_COMPILER_LOWER_SHARED_POINTERS_H
#define SWEMU_COMPILER_LOWER_SHARED_POINTERS_H

#include <llvm-c/Types.h>

/* It affects only the variables in which this module visibly stores an LDM address. Scalar locals must be in
 * registers already, and LDM statics thread-local. */
void shared_pointers_localise(LLVMModuleRef module);

#endif
