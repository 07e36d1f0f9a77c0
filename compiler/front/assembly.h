/* The parts of Sunway's inline assembly that clang checks against the host: register names and constraint
 * letters. The instructions themselves go on to compiler/isa. */
#ifndef SWEMU_COMPILER_FRONT_ASSEMBLY_H
#define SWEMU_COMPILER_FRONT_ASSEMBLY_H

#include "compiler/front/edits.h"
#include "compiler/front/tokens.h"

bool fix_assembly(const struct tokens *tokens, struct edits *edits);

#endif
