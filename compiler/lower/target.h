/* The host as LLVM's target: running passes, and writing the object. Create the machine first, since that
 * gives the module its data layout. */
#ifndef SWEMU_COMPILER_LOWER_TARGET_H
#define SWEMU_COMPILER_LOWER_TARGET_H

#include "compiler/unit.h"

#include <glib.h>
#include <llvm-c/TargetMachine.h>

/* Also describes the host to a module that does not name its target. Returns NULL on an error. */
LLVMTargetMachineRef target_create(const struct unit *unit, LLVMModuleRef module);

/* `passes` is written as for opt. Without a machine, the result does not depend on the host's CPU. */
void target_run_passes(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *passes);

/* The same for passes that include the vectorisers. */
void target_vectorise(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *passes);

/* Appends to a section that is not loaded. The linker concatenates those of all its inputs. */
void target_add_note(LLVMModuleRef module, const char *section, const char *data, size_t bytes);

/* Returns NULL on an error. */
GBytes *target_emit(const struct unit *unit, LLVMTargetMachineRef machine, LLVMModuleRef module);

#endif
