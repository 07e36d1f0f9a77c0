/* The source fix-ups see a template before its parameters are known, so they cannot convert an operand whose
 * type depends on one. clang would then keep the bits where the machine converts the value, and shift lane by
 * lane where the machine shifts a whole vector. */
#ifndef SWEMU_COMPILER_LOWER_CXX_TEMPLATE_VECTORS_H
#define SWEMU_COMPILER_LOWER_CXX_TEMPLATE_VECTORS_H

#include "compiler/unit.h"

#include <llvm-c/Types.h>

/* Reports each such cast and shift in the instances of templates, in clang's own IR. Returns whether there is
 * none. */
bool template_vectors_verify(const struct unit *unit, LLVMModuleRef module);

#endif
