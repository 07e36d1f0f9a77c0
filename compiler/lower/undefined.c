#include "compiler/lower/undefined.h"

#include "compiler/ir/ir.h"

static bool is_division(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem) &&
           LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMIntegerTypeKind;
}

static bool is_visibly_zero(LLVMValueRef value)
{
    while (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value)) {
        value = LLVMGetOperand(value, 0);
    }
    bool is_choice = LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
    for (int i = 0; is_choice && i < LLVMGetNumOperands(value); i++) {
        if (LLVMIsNull(LLVMGetOperand(value, i))) {
            return true;
        }
    }
    return LLVMIsNull(value);
}

/* An empty statement of assembly costs nothing, and the optimiser cannot see through it. */
static void hide(LLVMBuilderRef builder, LLVMValueRef division)
{
    char constraints[] = "=r,0";
    char text[] = "";
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    LLVMTypeRef integer = LLVMTypeOf(divisor);
    LLVMTypeRef type = LLVMFunctionType(integer, &integer, 1, false);
    LLVMValueRef statement = LLVMGetInlineAsm(type, text, 0, constraints, sizeof constraints - 1, false,
                                              false, LLVMInlineAsmDialectATT, false);
    ir_position_before(builder, division);
    LLVMValueRef hidden = LLVMBuildCall2(builder, type, statement, &divisor, 1, "");
    ir_declare_pure(hidden);
    LLVMSetOperand(division, 1, hidden);
}

static void zero_unset_operands(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        LLVMTypeRef type = LLVMTypeOf(operand);
        if (LLVMIsUndef(operand) && !ir_is_aggregate(type) && LLVMGetTypeKind(type) != LLVMVectorTypeKind) {
            LLVMSetOperand(instruction, i, LLVMConstNull(type));
        }
    }
}

void undefined_settle(LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    IR_EACH_FUNCTION (function, module) {
        IR_EACH_BLOCK (block, function) {
            IR_EACH_INSTRUCTION (instruction, block) {
                zero_unset_operands(instruction);
                if (is_division(instruction) && LLVMGetIntTypeWidth(LLVMTypeOf(instruction)) <= 64 &&
                    is_visibly_zero(LLVMGetOperand(instruction, 1))) {
                    hide(builder, instruction);
                }
            }
        }
    }
    LLVMDisposeBuilder(builder);
}
