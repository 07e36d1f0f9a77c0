/* The plain, checked and timed bodies of a file's functions. Each is optimised as a module of its own, and
 * then they are joined in one, sharing the variables. A call within a body stays in it; a call from another
 * file or through a pointer reaches a stub that goes by swemu_body. */
#ifndef SWEMU_COMPILER_LOWER_BODIES_H
#define SWEMU_COMPILER_LOWER_BODIES_H

#include "abi/hooks.h"
#include "compiler/ir/ir.h"

/* Makes external what the bodies share, so that the optimiser can neither drop nor reshape it in one of them.
 * Returns what bodies_finish needs to undo that. */
GHashTable *bodies_pin(LLVMModuleRef module);

/* A copy to observe. It keeps line tables, but no description of variables. */
LLVMModuleRef bodies_copy(LLVMModuleRef module);

/* Forgets what the optimiser has inferred about functions that have since gained calls to hooks. */
void bodies_forget_purity(LLVMModuleRef copy);

/* Moves a copy's functions into the plain module, and disposes of the copy. */
void bodies_join(LLVMModuleRef plain, LLVMModuleRef copy, enum swemu_body body);

/* Adds the stubs, and frees `pinned`. */
void bodies_finish(LLVMModuleRef plain, GHashTable *pinned);

#endif
