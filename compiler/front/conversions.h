/* Writes out the vector conversions that sw5cc makes by itself, and the operators whose meaning differs from
 * clang's. docs/simd.md has the rules. */
#ifndef SWEMU_COMPILER_FRONT_CONVERSIONS_H
#define SWEMU_COMPILER_FRONT_CONVERSIONS_H

#include "compiler/front/edits.h"
#include "compiler/front/outline.h"

enum {
    CONVERSIONS_DEEPEST = 5000, /* levels of the syntax tree; a sum has one for each term */
};

bool fix_conversions(const struct outline *outline, struct edits *edits);

#endif
