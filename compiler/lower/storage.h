/* The storage keywords, which swemu_prelude.h turns into section names, become thread-local storage. Drop the
 * unused ones first, or they count toward the LDM budget. */
#ifndef SWEMU_COMPILER_LOWER_STORAGE_H
#define SWEMU_COMPILER_LOWER_STORAGE_H

#include "compiler/unit.h"

#include <llvm-c/Types.h>

/* The function that each core runs once for this object file. It has a plain body only. */
#define STORAGE_UNIT_FUNCTION "swemu_unit"

/* Drops the statics and static functions that nothing uses, which would not take LDM on the machine either.
 * Records for the runtime, in sections named swemu_*, stay. */
void storage_drop_unused(LLVMModuleRef module);

bool storage_lower(const struct unit *unit, LLVMModuleRef module);

#endif
