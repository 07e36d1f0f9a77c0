#include "compiler/lower/subscripts.h"

#include "compiler/ir/slice.h"

#include <llvm-c/DebugInfo.h>

static void follow_stores(const struct slice *slice, LLVMValueRef variable)
{
    IR_EACH_USE (use, variable) {
        LLVMValueRef store = LLVMIsAStoreInst(LLVMGetUser(use));
        if (store && LLVMGetOperand(store, 1) == variable) {
            slice_add(slice, LLVMGetOperand(store, 0));
        }
    }
}

static void follow_returns(const struct slice *slice, LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAReturnInst(terminator) && LLVMGetNumOperands(terminator) == 1) {
            slice_add(slice, LLVMGetOperand(terminator, 0));
        }
    }
}

static bool is_arithmetic(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul;
}

static void follow_sources(const struct slice *slice, LLVMValueRef value)
{
    if (is_arithmetic(value) || LLVMIsASExtInst(value) || LLVMIsAPHINode(value)) {
        slice_add_operands(slice, value);
    } else if (LLVMIsASelectInst(value)) {
        slice_add(slice, LLVMGetOperand(value, 1));
        slice_add(slice, LLVMGetOperand(value, 2));
    } else if (LLVMIsALoadInst(value) && LLVMIsAGlobalVariable(LLVMGetOperand(value, 0))) {
        slice_add(slice, LLVMGetOperand(value, 0));
    } else if (LLVMIsAGlobalVariable(value)) {
        follow_stores(slice, value);
    } else if (LLVMIsAArgument(value)) {
        slice_add_arguments(slice, value);
    } else if (ir_callee(value)) {
        follow_returns(slice, ir_callee(value));
    }
}

/* The C interface of LLVM 14 cannot set the flag, so this builds the instruction anew. */
static void forbid_overflow(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef left = LLVMGetOperand(instruction, 0);
    LLVMValueRef right = LLVMGetOperand(instruction, 1);
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    LLVMReplaceAllUsesWith(instruction, opcode == LLVMAdd   ? LLVMBuildNSWAdd(builder, left, right, "")
                                        : opcode == LLVMSub ? LLVMBuildNSWSub(builder, left, right, "")
                                                            : LLVMBuildNSWMul(builder, left, right, ""));
    LLVMInstructionEraseFromParent(instruction);
}

static void follow_subscripts(const struct slice *slice, LLVMValueRef function)
{
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            if (!LLVMIsAGetElementPtrInst(instruction) || LLVMIsNull(LLVMGetOperand(instruction, 0))) {
                continue;
            }
            LLVMSetIsInBounds(instruction, true);
            for (int i = 1; i < LLVMGetNumOperands(instruction); i++) {
                slice_add(slice, LLVMGetOperand(instruction, i));
            }
        }
    }
}

void subscripts_forbid_wrapping(LLVMModuleRef module)
{
    g_auto(Slice) slice = slice_new(); /* the integers that become subscripts with their whole value */
    const GPtrArray *values = slice.values;
    IR_EACH_FUNCTION (function, module) {
        follow_subscripts(&slice, function);
    }
    for (unsigned i = 0; i < values->len; i++) {
        follow_sources(&slice, values->pdata[i]);
    }
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (unsigned i = 0; i < values->len; i++) {
        if (is_arithmetic(values->pdata[i])) {
            forbid_overflow(builder, values->pdata[i]);
        }
    }
    LLVMDisposeBuilder(builder);
}
