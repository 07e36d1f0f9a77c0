/* Lowering: from clang's unoptimised IR to an ordinary ELF object that calls abi/hooks.h. The bitcode must
 * come from clang with the flags given here. */
#ifndef SWEMU_COMPILER_LOWER_LOWER_H
#define SWEMU_COMPILER_LOWER_LOWER_H

#include "compiler/unit.h"

#include <glib.h>

/* The flags, ending with NULL, that clang needs besides the dialect's to give the bitcode that lowering
 * expects. */
const char *const *lower_clang_flags(const struct unit *unit);

/* `input` is clang's bitcode, or for LANGUAGE_ASSEMBLY the preprocessed text. Returns the object, or NULL. */
GBytes *lower_unit(const struct unit *unit, GBytes *input);

#endif
