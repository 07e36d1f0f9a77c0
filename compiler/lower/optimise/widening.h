/* The machine keeps an int, signed or not, sign-extended in its 64-bit register. So an int keeps its value
 * where a long is expected: in a call without a prototype or with a wrong one, and for printf's %ld. The
 * hosts leave the upper half of such a register undefined. */
#ifndef SWEMU_COMPILER_LOWER_OPTIMISE_WIDENING_H
#define SWEMU_COMPILER_LOWER_OPTIMISE_WIDENING_H

#include <llvm-c/Types.h>

/* Passes and returns narrow integers as 64 bits. Afterwards the types of calls and of functions disagree, so
 * the optimiser must have finished. */
void widening_apply(LLVMModuleRef module);

#endif
