/* Gives Fortran's expressions the form that clang gives C's. */
#ifndef SWEMU_COMPILER_FORTRAN_EXPRESSIONS_H
#define SWEMU_COMPILER_FORTRAN_EXPRESSIONS_H

#include "compiler/ir/ir.h"

/* flang evaluates both sides of .and. and .or., as the standard allows. Programs rely on other compilers,
 * which do not: `present(x) .and. x > 0`, or `i <= n .and. a(i) > 0`. Temporaries must have been marked. */
void expressions_short_circuit(LLVMValueRef function);

/* Makes a*b+c one operation. */
void expressions_fuse(LLVMValueRef function);

#endif
