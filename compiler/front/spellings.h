/* Small things that the vendor's compilers take and clang refuses: an element of a `register` array, a loose
 * `#pragma unroll`, no semicolon after a macro that is a block there, a program's own max_align_t, and in C++
 * a slave function or `main` that is declared with no type. The changes are only added to the edits, for the
 * caller to apply. */
#ifndef SWEMU_COMPILER_FRONT_SPELLINGS_H
#define SWEMU_COMPILER_FRONT_SPELLINGS_H

#include "compiler/front/edits.h"
#include "compiler/front/tokens.h"
#include "compiler/unit.h"

void fix_spellings(const struct tokens *tokens, enum language language, struct edits *edits);

#endif
