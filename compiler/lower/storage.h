/* The storage keywords, which swemu_prelude.h turns into section names, become thread-local storage. */
#ifndef SWEMU_COMPILER_LOWER_STORAGE_H
#define SWEMU_COMPILER_LOWER_STORAGE_H

#include "compiler/unit.h"

#include <llvm-c/Types.h>

/* The function that each core runs once for this object file. It has a plain body only. */
#define STORAGE_UNIT_FUNCTION "swemu_unit"

bool storage_lower(const struct unit *unit, LLVMModuleRef module);

#endif
