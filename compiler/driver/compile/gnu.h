/* Compiles with GCC the master code that clang refuses, and finishes the objects of gfortran. These objects
 * bypass lowering, so their polling loops do not yield, and check and profile do not see their accesses. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_GNU_H
#define SWEMU_COMPILER_DRIVER_COMPILE_GNU_H

#include "compiler/driver/compile/source.h"

/* Compiles master C or C++. Returns NULL, and prints nothing, if GCC refuses it. */
GBytes *gnu_compile(const struct source *source);

/* Gives the temporary file `object` its target note, applies any further flags of objcopy, and reads it. */
GBytes *gnu_finish(const struct source *source, const char *object, const GPtrArray *edits);

#endif
