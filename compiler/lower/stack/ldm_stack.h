/* Keeps the slaves' stack in the LDM image, as SafeStack keeps its second stack. The locals that other code
 * can reach move there, and each frame is charged to the budget. Run this last: the optimiser and the
 * observers know a local by its alloca, which stays as the place to use when the image is full or the job has
 * no -b. */
#ifndef SWEMU_COMPILER_LOWER_STACK_LDM_STACK_H
#define SWEMU_COMPILER_LOWER_STACK_LDM_STACK_H

#include "compiler/lower/stack/locals.h"
#include "compiler/unit.h"

void ldm_stack_place(const struct unit *unit, LLVMModuleRef module, const GPtrArray *locals);

#endif
