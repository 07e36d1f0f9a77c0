/* Keeps the optimisation of the timed body linear in the number of functions. */
#include "compiler/lower/passes.h"

#include "compiler/ir/ir.h"

#define METER "swemu_meter"

/* The same place in the function's own variable, for the meter itself or a constant offset into it. */
static LLVMValueRef rebase(LLVMValueRef address, LLVMValueRef own)
{
    if (LLVMIsAGlobalVariable(address)) {
        return own;
    }
    unsigned count = LLVMGetNumOperands(address) - 1;
    LLVMValueRef *indices = g_newa(LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++) {
        indices[i] = LLVMGetOperand(address, i + 1);
    }
    return LLVMConstGEPWithNoWrapFlags(LLVMGetGEPSourceElementType(address),
                                       rebase(LLVMGetOperand(address, 0), own), indices, count,
                                       LLVMGEPGetNoWrapFlags(address));
}

void meters_separate(LLVMModuleRef module)
{
    LLVMValueRef meter = LLVMGetNamedGlobal(module, METER);
    if (!meter) {
        return;
    }
    IR_EACH_DEFINITION (function, module) {
        LLVMValueRef own = LLVMAddGlobal(module, LLVMGlobalGetValueType(meter), METER ".own");
        LLVMSetThreadLocalMode(own, LLVMGetThreadLocalMode(meter));
        IR_EACH_INSTRUCTION_OF (instruction, function) {
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef operand = LLVMGetOperand(instruction, i);
                if (LLVMIsAConstant(operand) && ir_base_object(operand) == meter) {
                    LLVMSetOperand(instruction, i, rebase(operand, own));
                }
            }
        }
    }
}

void meters_merge(LLVMModuleRef module)
{
    LLVMValueRef meter = LLVMGetNamedGlobal(module, METER);
    for (LLVMValueRef own = LLVMGetFirstGlobal(module), next; own; own = next) {
        next = LLVMGetNextGlobal(own);
        if (!g_str_has_prefix(ir_name(own), METER ".own")) {
            continue;
        }
        if (meter) {
            LLVMReplaceAllUsesWith(own, meter);
            LLVMDeleteGlobal(own);
        } else { /* the optimiser has dropped the original, which had no use */
            meter = own;
            ir_rename(meter, METER);
        }
    }
}
