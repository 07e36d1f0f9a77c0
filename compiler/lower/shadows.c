#include "compiler/lower/shadows.h"

#define SHADOW_NAME "swemu.shadow"

/* The alloca that the debug information names becomes the shadow, and a new one does its work. */
static void add_shadow(LLVMBuilderRef builder, struct plain_scalar scalar)
{
    LLVMValueRef alloca = scalar.alloca;
    ir_rename(alloca, SHADOW_NAME);
    LLVMValueRef working = ir_local(ir_function_of(alloca), LLVMGetAllocatedType(alloca), "");
    LLVMSetAlignment(working, LLVMGetAlignment(alloca));
    for (unsigned i = 0; i < scalar.accesses->len; i++) {
        LLVMValueRef access = scalar.accesses->pdata[i];
        LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0, working);
        if (LLVMIsAStoreInst(access)) {
            LLVMPositionBuilderBefore(builder, access);
            LLVMValueRef store =
                ir_store(builder, LLVMGetOperand(access, 0), alloca, LLVMGetAlignment(access));
            LLVMSetVolatile(store, true);
        }
    }
}

void shadows_add(LLVMModuleRef module, const GPtrArray *locals)
{
    locals_visit_plain_scalars(module, locals, add_shadow);
}

bool shadows_is_store(LLVMValueRef instruction)
{
    return LLVMIsAStoreInst(instruction) &&
           g_str_has_prefix(ir_name(LLVMGetOperand(instruction, 1)), SHADOW_NAME);
}

void shadows_drop(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module) {
        g_autoptr(GPtrArray) instructions = ir_instructions(function);
        for (unsigned i = 0; i < instructions->len; i++) {
            if (shadows_is_store(instructions->pdata[i])) {
                LLVMInstructionEraseFromParent(instructions->pdata[i]);
            }
        }
    }
}
