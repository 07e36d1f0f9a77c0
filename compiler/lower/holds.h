/* Keeps the optimiser from reasoning about a local, by giving its address to a function that does not exist.
 * Each holding must be released before code is generated. */
#ifndef SWEMU_COMPILER_LOWER_HOLDS_H
#define SWEMU_COMPILER_LOWER_HOLDS_H

#include <llvm-c/Types.h>

#define HOLD_FUNCTION "swemu_hold"

/* SROA then leaves the source's arrays in memory, where the checker can see what befalls them. */
void holds_add_arrays(LLVMModuleRef module);

/* One core's broadcast writes a local of the others, on whose own paths its address goes nowhere. */
void holds_add_broadcast_buffers(LLVMModuleRef module);

void holds_release(LLVMModuleRef module);

#endif
