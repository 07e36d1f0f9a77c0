/* Spells out the machine's rules for integers in a source that GCC will compile, and that so misses lowering:
 * shifts by any count, conversions of any number to an int, and ints that are passed where the callee may
 * expect a long. See lower/undefined.c and lower/optimise/widening.c. */
#ifndef SWEMU_COMPILER_FRONT_INTEGERS_H
#define SWEMU_COMPILER_FRONT_INTEGERS_H

#include "compiler/unit.h"

#include <glib.h>

/* Rewrites the output of gcc -E in place. `standard` is its flag -std=. The signatures of prototypes.h are
 * appended too, so that one parse serves both. */
void fix_integers(const struct unit *unit, const char *standard, GString *source);

#endif
