/* Programs pun types freely, so there is no strict aliasing. This gives back the two parts of it that loops
 * need and no program defies:
 *
 * - Storing an element of a floating-point array changes no global that is a lone integer or pointer.
 * - An innermost loop does not sweep numbers over a pointer that it uses at one address in every turn, nor
 *   floating-point numbers over such an integer. */
#ifndef SWEMU_COMPILER_LOWER_ALIASING_H
#define SWEMU_COMPILER_LOWER_ALIASING_H

#include <llvm-c/Types.h>

void aliasing_describe(LLVMModuleRef module);

#endif
