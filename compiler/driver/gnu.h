/* Objects from GCC: master code that clang refuses, and the last step for Fortran. They have no wait points
 * and no observed bodies. */
#ifndef SWEMU_COMPILER_DRIVER_GNU_H
#define SWEMU_COMPILER_DRIVER_GNU_H

#include "compiler/driver/source.h"

/* Compiles master C or C++. Returns NULL, and prints nothing, if GCC refuses it. */
GBytes *gnu_compile(const struct source *source);

/* Gives the temporary file `object` its target note, applies any further flags of objcopy, and reads it. */
GBytes *gnu_finish(const struct source *source, const char *object, const GPtrArray *edits);

#endif
