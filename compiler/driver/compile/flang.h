/* Compiles a Fortran slave with the flang of swemu's own LLVM, and lowers it like C. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_FLANG_H
#define SWEMU_COMPILER_DRIVER_COMPILE_FLANG_H

#include "compiler/driver/compile/fortran_modules.h"
#include "compiler/fortran/file.h"

/* False after declining the file. */
bool flang_is_installed(struct fortran_file *file);

/* The file must have its places, and the symbols of gfortran's object. `folders` is where gfortran has looked
 * for modules. Returns bitcode for lower_unit, or NULL after declining. This removes the .mod files in the
 * temporary folder. */
GBytes *flang_compile(struct fortran_file *file, struct fortran_source *source, const GPtrArray *folders);

#endif
