/* `int f(name);` declares a function without a prototype for GCC and the vendor's compiler, and is an error
 * for clang. This takes such names out. */
#ifndef SWEMU_COMPILER_FRONT_PARAMETERS_H
#define SWEMU_COMPILER_FRONT_PARAMETERS_H

#include "compiler/front/edits.h"
#include "compiler/front/tokens.h"

void fix_parameters(const struct tokens *tokens, struct edits *edits);

#endif
