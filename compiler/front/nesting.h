/* Estimates the depth of a file's syntax tree from its tokens. libclang recurses once for each level and has
 * no limit of its own, so its stack must be sized before it parses. */
#ifndef SWEMU_COMPILER_FRONT_NESTING_H
#define SWEMU_COMPILER_FRONT_NESTING_H

#include "compiler/front/tokens.h"

/* Gives an upper bound, or refuses a file that is past the limit. */
bool nesting_measure(const struct tokens *tokens, unsigned *levels);

#endif
