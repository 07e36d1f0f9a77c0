/* Signed arithmetic wraps, because programs rely on that in hashes and random numbers. But a loop cannot be
 * vectorised if its subscripts may wrap, and a program whose subscripts did would crash. */
#ifndef SWEMU_COMPILER_LOWER_SUBSCRIPTS_H
#define SWEMU_COMPILER_LOWER_SUBSCRIPTS_H

#include <llvm-c/Types.h>

/* Promises that address arithmetic does not overflow, nor the sums and products that go into it unmasked. */
void subscripts_forbid_wrapping(LLVMModuleRef module);

#endif
