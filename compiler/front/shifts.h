/* clang folds a constant shifted by a constant before lowering sees it, and gives `1 << 32` no value, or a
 * wrong one. The machine shifts 64 bits, by the count modulo 64. Finding such shifts takes a parse, so it is
 * done only if clang has warned of one, or if the tokens show a shift where clang would not warn. */
#ifndef SWEMU_COMPILER_FRONT_SHIFTS_H
#define SWEMU_COMPILER_FRONT_SHIFTS_H

#include "compiler/front/tokens.h"
#include "compiler/unit.h"

/* How the names of clang's warnings about a shift's count begin. */
#define SHIFT_WARNINGS "-Wshift-count-"

bool shifts_may_escape_warning(const struct tokens *tokens);

/* Rewrites each such shift as shifts by valid counts. `dialect` is as for front_fix. Returns false after
 * refusing one that cannot be rewritten. */
bool fix_shifts(const struct unit *unit, const char *const *dialect, GString *source);

#endif
