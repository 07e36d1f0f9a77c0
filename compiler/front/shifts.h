/* clang folds a shift of one constant by another before lowering sees it, and `1 << 32` then has no value. */
#ifndef SWEMU_COMPILER_FRONT_SHIFTS_H
#define SWEMU_COMPILER_FRONT_SHIFTS_H

#include "compiler/front/edits.h"
#include "compiler/front/tokens.h"

/* Writes a shift by a literal from 32 to 63 as several shorter ones, which gives the machine's result for an
 * operand of any width. This is for C only: in C++ the operator may be a function. */
void fix_shifts(const struct tokens *tokens, struct edits *edits);

#endif
