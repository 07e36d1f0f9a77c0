/* Fortran. gfortran compiles every file. A slave's procedures are then replaced by lowered ones from flang;
 * where that cannot be done, gfortran's get their slave_ prefix afterwards. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_FORTRAN_H
#define SWEMU_COMPILER_DRIVER_COMPILE_FORTRAN_H

#include "compiler/driver/compile/source.h"

/* Returns the object, or under GOAL_PREPROCESS the text; NULL after an error. */
GBytes *fortran_compile(const struct source *source);

/* Whether a regular expression matches, in either case, in the source or in a file that it includes. */
bool fortran_mentions(const struct source *source, const char *pattern);

#endif
