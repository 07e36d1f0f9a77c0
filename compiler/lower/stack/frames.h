/* Inserts the calls that register a slave function's stack objects with the runtime, which charges them to
 * the core's LDM and checks accesses to them. Locals of fixed size are registered after the optimiser has put
 * what it can in registers, so that the calls neither hinder it nor charge for what it removed. */
#ifndef SWEMU_COMPILER_LOWER_STACK_FRAMES_H
#define SWEMU_COMPILER_LOWER_STACK_FRAMES_H

#include "compiler/lower/stack/locals.h"

/* Adds VLAs and alloca() blocks, and ends the frames that a longjmp leaves. It must run while each restoring
 * of the stack still names its saving. */
void frames_add_variable(LLVMModuleRef module, const GPtrArray *locals);

/* Decides from the simplified plain body which locals the budget is charged for, in every body. Returns
 * the least that each function's frame takes beside its locals, by the function's name. */
GHashTable *frames_choose_charged(LLVMModuleRef module, GPtrArray *locals);

enum frame_detail {
    FRAME_NEEDED, /* what a transfer can reach, or weighs on the budget */
    FRAME_ALL,
};
void frames_add_fixed(LLVMModuleRef module, const GPtrArray *locals, GHashTable *frames,
                      enum frame_detail detail);

#endif
