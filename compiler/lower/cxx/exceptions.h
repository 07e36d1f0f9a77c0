/* Exceptions in slave code. The host's unwinder knows nothing of the frames that a core keeps in LDM. */
#ifndef SWEMU_COMPILER_LOWER_CXX_EXCEPTIONS_H
#define SWEMU_COMPILER_LOWER_CXX_EXCEPTIONS_H

#include <llvm-c/Types.h>

/* Says that the runtime never throws, so that its calls become the plain ones that later phases expect. */
void exceptions_exempt_runtime(LLVMModuleRef module);

/* An exception passes over the returns of the frames that it ends, so a function that catches one ends them.
 */
void exceptions_end_frames(LLVMModuleRef module);

#endif
