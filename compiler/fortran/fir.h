/* Edits FIR, the IR that flang prints before it makes LLVM's. Unlike LLVM's, it still has Fortran's types,
 * and so shows where array descriptors are. It has one operation on each line, and must have its locations
 * inline.
 */
#ifndef SWEMU_COMPILER_FORTRAN_FIR_H
#define SWEMU_COMPILER_FORTRAN_FIR_H

#include "compiler/fortran/file.h"

/* `input_name` ends the path of the file that flang has read. Returns the new text, or NULL after declining.
 */
GString *fir_edit(struct fortran_file *file, const char *text, const char *input_name);

#endif
