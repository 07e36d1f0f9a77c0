/* Builds the IR that converts between the Sunway and the host calling conventions (see abi/convention.h),
 * where assembly code calls or is called. A function that begins with call_enter must leave by call_return.
 */
#ifndef SWEMU_COMPILER_ISA_FILE_CALL_H
#define SWEMU_COMPILER_ISA_FILE_CALL_H

#include "compiler/isa/emitter.h"

/* What every translated function is to the host: it takes all argument registers and some slots of the stack,
 * and returns both kinds of result register. */
LLVMTypeRef call_function_type(const struct unit *unit, LLVMContextRef context);

/* Fills the argument registers, and the slots from `stack` up. Returns what call_return needs. */
LLVMValueRef call_enter(struct emitter *emitter, const struct label *function, LLVMValueRef stack);
void call_return(struct emitter *emitter, LLVMValueRef entered);

/* Calls the function that the current instruction names, or whose address it has in a register. */
void call_out(struct emitter *emitter);

/* The function that a call or jump names, directly or as a hint; or NULL. */
struct label *call_target(const struct instruction *instruction);

#endif
