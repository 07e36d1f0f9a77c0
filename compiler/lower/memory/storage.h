/* The storage keywords, which swemu_prelude.h turns into section names, become thread-local storage. Drop the
 * unused ones first, or they count toward the LDM budget. */
#ifndef SWEMU_COMPILER_LOWER_MEMORY_STORAGE_H
#define SWEMU_COMPILER_LOWER_MEMORY_STORAGE_H

#include "compiler/unit.h"

#include <llvm-c/Types.h>

enum setup {
    SETUP_EACH_CORE, /* runs on each core, before its first kernel */
    SETUP_PROCESS,   /* runs once, before main and the program's constructors */
};

/* Unless the builder has a position already, adds a function that sets variables up, and puts the builder in
 * it. */
void storage_begin_setup(LLVMModuleRef module, LLVMBuilderRef builder, enum setup setup);

/* Drops the statics and static functions that nothing uses, which would not take LDM on the machine either.
 * Records for the runtime, in sections named swemu_*, stay. */
void storage_drop_unused(LLVMModuleRef module);

/* After storage_lower: whether a variable is __thread_local_share. */
bool storage_is_shared_ldm(LLVMValueRef global);

bool storage_lower(const struct unit *unit, LLVMModuleRef module);

/* In the checked body: each function tells the runtime which __thread_kernel groups it uses. */
void storage_announce_overlays(LLVMModuleRef module);

#endif
