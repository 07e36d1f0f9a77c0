/* Connects flang's calls with the functions of support/, which must have been linked in. */
#ifndef SWEMU_COMPILER_FORTRAN_CALLS_H
#define SWEMU_COMPILER_FORTRAN_CALLS_H

#include "compiler/fortran/file.h"
#include "compiler/ir/ir.h"

/* Procedures that other files may call take their assumed-shape arrays in gfortran's descriptors. */
void calls_convert_shapes(const struct fortran_file *file, LLVMModuleRef module);

/* Redirects the calls of flang's runtime, and those that start a transfer. */
void calls_use_support(const struct fortran_file *file, LLVMModuleRef module);

#endif
