/* What a loaded value is used for, found by following its def-use chains within the function. */
#ifndef SWEMU_COMPILER_ANALYSIS_VALUE_USES_H
#define SWEMU_COMPILER_ANALYSIS_VALUE_USES_H

#include "compiler/ir/ir.h"

/* Whether the value is only stored again, with nothing computed from it. It may then be uninitialised. */
bool load_is_only_copied(LLVMValueRef load);

/* Whether the value may decide a branch, as a flag does, and is not part of an update of its own variable. */
bool load_controls_branch(LLVMValueRef load);

/* The address that a store's value has just been loaded from, and that still holds it; or NULL. */
LLVMValueRef store_copies_from(LLVMValueRef store);

#endif
