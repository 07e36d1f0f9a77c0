#include "compiler/lower/shared_pointers.h"

#include "compiler/ir/ir.h"

#define HOOK "swemu_own_address"

enum {
    MAX_DEPTH = 6 /* of the arithmetic and choices between an LDM object and the address that is stored */
};

/* The shared variable that an address lies in, or NULL. */
static LLVMValueRef shared_variable(LLVMValueRef address)
{
    LLVMValueRef global = LLVMIsAGlobalVariable(ir_base_object(address));
    return global && !LLVMIsThreadLocal(global) ? global : NULL;
}

static bool is_read_of(LLVMValueRef value, GHashTable *holders)
{
    return LLVMIsALoadInst(value) && LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind &&
           g_hash_table_contains(holders, shared_variable(LLVMGetOperand(value, 0)));
}

static bool is_ldm_address(LLVMValueRef value, GHashTable *holders, unsigned depth)
{
    value = ir_base_object(value);
    if (LLVMIsAGlobalVariable(value)) {
        return LLVMIsThreadLocal(value);
    }
    if (LLVMIsAAllocaInst(value) || is_read_of(value, holders) ||
        g_str_has_suffix(ir_callee_name(value), "ldm_malloc")) {
        return true;
    }
    /* An undeclared ldm_malloc returns an int, and programs align addresses as integers. */
    bool is_derived = LLVMIsACastInst(value) || LLVMIsABinaryOperator(value) || LLVMIsAPHINode(value) ||
                      LLVMIsASelectInst(value) || LLVMIsAConstantExpr(value) ||
                      g_str_has_prefix(ir_callee_name(value), "llvm.threadlocal.address");
    for (int i = 0; is_derived && depth < MAX_DEPTH && i < LLVMGetNumOperands(value); i++) {
        if (is_ldm_address(LLVMGetOperand(value, i), holders, depth + 1)) {
            return true;
        }
    }
    return false;
}

/* One holder may be set from another, so this goes on until it finds no more. */
static GHashTable *find_holders(const GPtrArray *accesses)
{
    GHashTable *holders = g_hash_table_new(NULL, NULL);
    for (bool grew = true; grew;) {
        grew = false;
        for (unsigned i = 0; i < accesses->len; i++) {
            LLVMValueRef store = LLVMIsAStoreInst(accesses->pdata[i]);
            if (store && is_ldm_address(LLVMGetOperand(store, 0), holders, 0)) {
                grew |= g_hash_table_add(holders, shared_variable(LLVMGetOperand(store, 1)));
            }
        }
    }
    return holders;
}

static bool moves_shared_pointer(LLVMValueRef instruction)
{
    bool is_store = LLVMIsAStoreInst(instruction);
    if (!is_store && !LLVMIsALoadInst(instruction)) {
        return false;
    }
    LLVMValueRef value = is_store ? LLVMGetOperand(instruction, 0) : instruction;
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind &&
           shared_variable(LLVMGetOperand(instruction, is_store ? 1 : 0));
}

static void localise(LLVMBuilderRef builder, LLVMValueRef load)
{
    ir_position_before(builder, load);
    LLVMValueRef stored = LLVMInstructionClone(load);
    LLVMInsertIntoBuilder(builder, stored);
    LLVMValueRef own = ir_call_hook(builder, HOOK, "pp", &stored);
    LLVMReplaceAllUsesWith(load, LLVMBuildPointerCast(builder, own, LLVMTypeOf(load), ""));
    LLVMInstructionEraseFromParent(load);
}

void shared_pointers_localise(LLVMModuleRef module)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    IR_EACH_FUNCTION (function, module) {
        IR_EACH_BLOCK (block, function) {
            IR_EACH_INSTRUCTION (instruction, block) {
                if (moves_shared_pointer(instruction)) {
                    g_ptr_array_add(accesses, instruction);
                }
            }
        }
    }
    g_autoptr(GHashTable) holders = find_holders(accesses);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    for (unsigned i = 0; i < accesses->len; i++) {
        if (is_read_of(accesses->pdata[i], holders)) {
            localise(builder, accesses->pdata[i]);
        }
    }
    LLVMDisposeBuilder(builder);
    LLVMValueRef hook = LLVMGetNamedFunction(module, HOOK);
    if (hook) {
        ir_declare_pure(hook); /* so that the call leaves a loop wherever its load can */
    }
}
