/* Says of Fortran's variables what clang would say of C's. */
#ifndef SWEMU_COMPILER_FORTRAN_VARIABLES_H
#define SWEMU_COMPILER_FORTRAN_VARIABLES_H

#include "compiler/ir/ir.h"

#define TEMPORARY_MARK "swemu.temporary"

/* Tells the optimiser that no assignment changes a descriptor in gfortran's layout, so that its loads can
 * leave a loop. fir_edit has declined any file where one could. Call this before support/ is inlined. */
void variables_separate_descriptors(LLVMModuleRef module);

/* Acts on the markers of file.h, and removes them. flang's own temporaries are not charged to LDM, since the
 * vendor's compiler may need none. */
void variables_apply_markers(LLVMValueRef function);

#endif
