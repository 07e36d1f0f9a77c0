/* Keeps calls and stack frames as the runtime needs them. It finds a source line from a return address,
 * unwinds the stack after a fault, and detects an overflow by a guard page. So calls into other files must
 * not be merged with each other, or become tail calls. */
#ifndef SWEMU_COMPILER_LOWER_CALLS_H
#define SWEMU_COMPILER_LOWER_CALLS_H

#include "compiler/unit.h"

#include <llvm-c/Types.h>

/* Before optimising: forbids merging calls into other files, and asks for unwind tables and stack probes. */
void calls_prepare(const struct unit *unit, LLVMModuleRef module);

/* After optimising: no call becomes a jump. */
void calls_keep_returns(LLVMModuleRef module);

/* Helpers are the functions named swemu.*, which stand for one Sunway instruction each. The timing model must
 * see them as calls, so this forbids inlining them. It returns whether any is used. */
bool calls_keep_helpers(LLVMModuleRef module);

/* Lets the always-inline pass take them, but for the one named `except`, which may be NULL. */
void calls_release_helpers(LLVMModuleRef module, const char *except);

#endif
