/* Searches Fortran source as gfortran will read it: with the files of its `include` lines, however deeply
 * they nest. The text of a file with #include lines must have been preprocessed. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_FORTRAN_TEXT_H
#define SWEMU_COMPILER_DRIVER_COMPILE_FORTRAN_TEXT_H

#include "compiler/driver/compile/source.h"

/* Appends each included file once, in no particular order. One that is missing is left for gfortran to
 * report. */
void fortran_text_add_includes(const struct source *source, GString *text);

/* Whether a regular expression matches, in either case; ^ is the start of any line. */
bool fortran_text_matches(const GString *text, const char *pattern);

#endif
