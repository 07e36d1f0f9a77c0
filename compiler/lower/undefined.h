/* Gives the machine's results to operations that C leaves undefined and programs still rely on. Otherwise the
 * optimiser would delete a division by a known zero, and turn a sum with an unset member of a struct into
 * NaN. */
#ifndef SWEMU_COMPILER_LOWER_UNDEFINED_H
#define SWEMU_COMPILER_LOWER_UNDEFINED_H

#include <llvm-c/Types.h>

/* Gives shifts by any count, and conversions of any number to an int, the machine's results. Pointer
 * arithmetic may leave its array. This must come before any pass. */
void undefined_define_arithmetic(LLVMModuleRef module);

/* Makes the division fault, and the unset number zero. Scalars must be in registers, and nothing folded yet.
 */
void undefined_settle(LLVMModuleRef module);

#endif
