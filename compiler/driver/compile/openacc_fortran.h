/* Makes each OpenACC region of Fortran save the variables whose changes the machine would discard, and
 * restore them at its end. Line markers keep every statement at its place in the user's file. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_OPENACC_FORTRAN_H
#define SWEMU_COMPILER_DRIVER_COMPILE_OPENACC_FORTRAN_H

#include "compiler/driver/compile/source.h"

/* `text` is the source, after cpp if it needs that. Sets `rewritten` to a temporary file that must be
 * compiled in its place, if it needs one. Returns false after an error. */
bool openacc_fortran_rewrite(const struct source *source, const char *text, const char **rewritten);

#endif
