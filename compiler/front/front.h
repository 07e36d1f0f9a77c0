/* Source fix-ups: rewrites the preprocessed text where sw5cc accepts something that clang refuses, or gives
 * it another meaning. Line numbers do not change, so clang's diagnostics and debug information still point at
 * the user's source. */
#ifndef SWEMU_COMPILER_FRONT_FRONT_H
#define SWEMU_COMPILER_FRONT_FRONT_H

#include "compiler/unit.h"

#include <glib.h>

/* Rewrites the output of clang -E in place. `dialect` ends with NULL, and holds the language flags with which
 * clang will then compile the text (-std=, -f..., -march=, -W...), without inputs, outputs or -x. */
bool front_fix(const struct unit *unit, const char *const *dialect, GString *source);

#endif
