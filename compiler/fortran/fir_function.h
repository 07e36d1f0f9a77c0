/* Checks and edits the body of one function in FIR. Descriptors in variables of modules and in components
 * have gfortran's layout: each load of one becomes a conversion, and any other use declines the file. */
#ifndef SWEMU_COMPILER_FORTRAN_FIR_FUNCTION_H
#define SWEMU_COMPILER_FORTRAN_FIR_FUNCTION_H

#include "compiler/fortran/file.h"

/* What the edited functions call. */
extern const char fir_function_declarations[];

/* `lines` begins with the function's head. */
bool fir_edit_function(struct fortran_file *file, char **lines, unsigned count, GString *output);

/* Where the operation on a line comes from. */
struct fortran_place fir_place_of(const struct fortran_file *file, const char *line);

/* The first name after an @. The caller frees it. */
char *fir_symbol_in(const char *line);

#endif
