/* A division by zero must fault at its line. The optimiser would delete one whose divisor it can see. */
#ifndef SWEMU_COMPILER_LOWER_DIVISORS_H
#define SWEMU_COMPILER_LOWER_DIVISORS_H

#include <llvm-c/Types.h>

/* Scalars must be in registers, and nothing folded yet. */
void divisors_hide_zeros(LLVMModuleRef module);

#endif
