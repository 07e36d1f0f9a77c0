/* Replaces parts of constant expressions by values that are computed at run time. What is built goes at the
 * start of the function, so a replacement must have no side effects. */
#ifndef SWEMU_COMPILER_IR_CONSTANTS_H
#define SWEMU_COMPILER_IR_CONSTANTS_H

#include "compiler/ir/ir.h"

/* Builds what stands for the constant, or returns NULL to keep it and look at its operands. */
typedef LLVMValueRef constant_replacer(LLVMBuilderRef builder, LLVMValueRef constant, void *context);

void constants_replace(LLVMValueRef function, constant_replacer *replace, void *context);

/* A cast instruction, which the builder would have folded into a constant. */
LLVMValueRef constants_build_cast(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef value,
                                  LLVMTypeRef type);

#endif
