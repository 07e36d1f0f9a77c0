/* Moves the C operands of an asm statement into emulated registers and back. Real programs get their
 * constraints wrong, so each operand gets a register of its own, which the statement may overwrite. */
#ifndef SWEMU_COMPILER_ISA_OPERANDS_H
#define SWEMU_COMPILER_ISA_OPERANDS_H

#include "compiler/isa/emitter.h"
#include "compiler/isa/syntax/template.h"

/* Records an error in the listing unless registers can hold them all. */
bool operands_check(const struct emitter *emitter, struct listing *listing, LLVMValueRef call,
                    const struct template *template);

LLVMTypeRef operand_type(const struct emitter *emitter, LLVMValueRef call, const struct binding *binding);

void operands_enter(struct emitter *emitter, LLVMValueRef call, const struct template *template);

/* Comes before each instruction. The vendor's compiler gives an output the register of the input that it is
 * first computed from, and the usual macro for `updt` relies on finding that input's upper lanes there. */
void operands_share(struct emitter *emitter, const struct template *template);

/* Also replaces the uses of the call. */
void operands_leave(struct emitter *emitter, LLVMValueRef call, const struct template *template);

#endif
