/* The pass in front of lowering: it makes flang's IR look like clang's, and meet other files as gfortran's
 * code does. */
#ifndef SWEMU_COMPILER_FORTRAN_MODULE_H
#define SWEMU_COMPILER_FORTRAN_MODULE_H

#include "compiler/fortran/file.h"

/* `text` is the unoptimised IR that flang has made of fir_edit's result, and `support` the bitcode of
 * support/. Returns bitcode for lower_unit, or NULL after declining. Variables that gfortran's object defines
 * are only declared in it, so that object must be linked too. */
GBytes *fortran_prepare_module(struct fortran_file *file, const char *text, GBytes *support);

#endif
