/* A loop over iterators ends when one pointer equals another. Since lowering lets arithmetic wrap, and loops
 * run for ever, LLVM could not tell how often such a loop turns, and would not vectorise it. */
#ifndef SWEMU_COMPILER_LOWER_CXX_ITERATORS_H
#define SWEMU_COMPILER_LOWER_CXX_ITERATORS_H

#include <llvm-c/Types.h>

/* Promises that the step of each such pointer stays in its array. The iterators must be scalars by now. */
void iterators_keep_in_bounds(LLVMModuleRef module);

#endif
