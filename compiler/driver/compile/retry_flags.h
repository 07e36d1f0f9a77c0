/* Flags that make clang accept what the vendor's older compiler and libraries did. Each could break another
 * program, so they are used only to try again after clang has refused a source. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_RETRY_FLAGS_H
#define SWEMU_COMPILER_DRIVER_COMPILE_RETRY_FLAGS_H

#include "compiler/unit.h"

#include <glib.h>

/* Adds the flags that the tokens of the preprocessed `text` call for, and returns whether there were any. */
bool retry_flags_from_tokens(const struct unit *unit, const GString *text, GPtrArray *flags);

/* Includes the headers that the machine's C++ headers bring along, and that programs there leave out. */
void retry_flags_add_cxx_headers(GPtrArray *preprocessor_flags);

#endif
