/* Walks the syntax tree, and makes explicit each vector conversion and operator that clang would refuse, or
 * would give another meaning. docs/simd.md has the rules. */
#ifndef SWEMU_COMPILER_FRONT_CONVERSIONS_H
#define SWEMU_COMPILER_FRONT_CONVERSIONS_H

#include "compiler/front/edits.h"
#include "compiler/front/outline.h"

void fix_conversions(const struct outline *outline, struct edits *edits);

#endif
