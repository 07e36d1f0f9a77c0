/* Flags that make clang take what the vendor's older compiler and libraries did. Each could break another
 * program, so it is tried only after clang has made the complaint that it cures. */
#ifndef SWEMU_COMPILER_DRIVER_CONCESSIONS_H
#define SWEMU_COMPILER_DRIVER_CONCESSIONS_H

#include "compiler/unit.h"

#include <glib.h>

/* Adds to the two lists, and returns whether it did. */
bool concessions_find(enum language language, const char *complaints, GPtrArray *preprocessor_flags,
                      GPtrArray *c_flags);

#endif
