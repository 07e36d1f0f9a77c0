#include "compiler/lower/holds.h"

#include "compiler/ir/slice.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum {
    GET_MODE_OPERAND = 0,
    GET_BUFFER_OPERAND = 2,
    DMA_BUFFER_OPERAND = 4,
};

static void hold(LLVMBuilderRef builder, LLVMValueRef local)
{
    ir_position_before(builder, ir_after_locals(ir_function_of(local)));
    ir_call_hook(builder, HOLD_FUNCTION, "vp", &local);
}

void holds_add_arrays(LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    IR_EACH_FUNCTION (function, module) {
        /* The helpers of swemu's own headers have no debug information. */
        if (LLVMIsDeclaration(function) || !LLVMGetSubprogram(function)) {
            continue;
        }
        IR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function)) {
            if (ir_is_fixed_local(instruction) &&
                LLVMGetTypeKind(LLVMGetAllocatedType(instruction)) == LLVMArrayTypeKind) {
                hold(builder, instruction);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}

/* The LDM address of a request that may reach other cores, or NULL. */
static LLVMValueRef broadcast_buffer(LLVMValueRef instruction)
{
    const char *name = ir_callee_name(instruction);
    if (strcmp(name, "swemu_dma") == 0 && LLVMGetNumArgOperands(instruction) > DMA_BUFFER_OPERAND) {
        return LLVMGetOperand(instruction, DMA_BUFFER_OPERAND);
    }
    bool collective = strcmp(name, "athread_get") == 0 &&
                      LLVMGetNumArgOperands(instruction) > GET_BUFFER_OPERAND &&
                      !LLVMIsNull(LLVMGetOperand(instruction, GET_MODE_OPERAND));
    return collective ? LLVMGetOperand(instruction, GET_BUFFER_OPERAND) : NULL;
}

void holds_add_broadcast_buffers(LLVMModuleRef module)
{
    g_auto(Slice) addresses = slice_new();
    IR_EACH_FUNCTION (function, module) {
        g_autoptr(GPtrArray) instructions = ir_instructions(function);
        for (unsigned i = 0; i < instructions->len; i++) {
            LLVMValueRef buffer = broadcast_buffer(instructions->pdata[i]);
            if (buffer) {
                slice_add(&addresses, buffer);
            }
        }
    }
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (unsigned i = 0; i < addresses.values->len; i++) {
        LLVMValueRef address = addresses.values->pdata[i];
        if (ir_is_fixed_local(address)) {
            hold(builder, address);
        } else if (LLVMIsAArgument(address)) {
            slice_add_arguments(&addresses, address);
        } else if (LLVMIsACastInst(address) || LLVMIsAGetElementPtrInst(address) || LLVMIsAPHINode(address) ||
                   LLVMIsASelectInst(address) || LLVMGetInstructionOpcode(address) == LLVMAdd) {
            slice_add_operands(&addresses, address);
        }
    }
    LLVMDisposeBuilder(builder);
}

void holds_release(LLVMModuleRef module)
{
    ir_erase_calls(module, HOLD_FUNCTION);
}
