/* Walks the syntax tree, and has each vector conversion and operator written out that clang would refuse or
 * mistake. docs/simd.md has the rules. */
#ifndef SWEMU_COMPILER_FRONT_CONVERSIONS_H
#define SWEMU_COMPILER_FRONT_CONVERSIONS_H

#include "compiler/front/edits.h"
#include "compiler/front/outline.h"

void fix_conversions(const struct outline *outline, struct edits *edits);

#endif
