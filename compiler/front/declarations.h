/* GCC only warns when a function is called undeclared, and so returns int, and is later declared void. clang
 * refuses that, so the first caller gets a declaration. */
#ifndef SWEMU_COMPILER_FRONT_DECLARATIONS_H
#define SWEMU_COMPILER_FRONT_DECLARATIONS_H

#include "compiler/front/edits.h"
#include "compiler/front/tokens.h"

void fix_declarations(const struct tokens *tokens, struct edits *edits);

#endif
