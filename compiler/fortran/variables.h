/* Says of Fortran's variables what clang would say of C's. */
#ifndef SWEMU_COMPILER_FORTRAN_VARIABLES_H
#define SWEMU_COMPILER_FORTRAN_VARIABLES_H

#include "compiler/ir/ir.h"

/* Lowering leaves an alloca with this mark on the host's stack. */
#define TEMPORARY_MARK "swemu.frame"

/* Tells the optimiser that no assignment changes a descriptor in gfortran's layout, so that its loads can
 * leave a loop. fir_edit has declined any file where one could. Call this before support/ is inlined. */
void variables_separate_descriptors(LLVMModuleRef module);

/* Where support/ has been inlined, tells it the rank of each array, so that its loops over dimensions go. */
void variables_fold_ranks(LLVMValueRef function);

/* Acts on the markers of file.h, and removes them. flang's own temporaries are not charged to LDM, since the
 * vendor's compiler may need none. */
void variables_apply_markers(LLVMValueRef function);

#endif
