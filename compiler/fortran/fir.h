/* Edits FIR, the IR that flang prints before it makes LLVM's. Unlike LLVM's, it still has Fortran's types, and
 * so shows where array descriptors are. It has one operation on each line, and must have its locations inline.
 */
#ifndef SWEMU_COMPILER_FORTRAN_FIR_H
#define SWEMU_COMPILER_FORTRAN_FIR_H

#include "compiler/fortran/file.h"

/* Calls that the edits add for the pass over LLVM's IR. Each takes an address; the second returns it. */
#define VARIABLE_MARKER "swemu_fortran_variable" /* of a local that the source declares */
#define VOLATILE_MARKER "swemu_fortran_volatile"

/* `input_name` ends the path of the file that flang has read. Returns the new text, or NULL after declining. */
GString *fir_edit(struct fortran_file *file, const char *text, const char *input_name);

#endif
