/* Gives flang's symbols gfortran's names, and checks them against gfortran's object for the same source. A
 * name that only one compiler has shows that the two have read the source differently. */
#ifndef SWEMU_COMPILER_FORTRAN_NAMES_H
#define SWEMU_COMPILER_FORTRAN_NAMES_H

#include "compiler/fortran/file.h"
#include "compiler/ir/ir.h"

/* What gfortran's object does not name becomes private, and the variables that it names become declarations.
 */
bool names_adopt_gfortrans(struct fortran_file *file, LLVMModuleRef module);

/* Call this once unused code is gone. */
bool names_check_undefined(struct fortran_file *file, LLVMModuleRef module);

#endif
