/* What the timed bodies of slaves and masters have in common. */
#include "compiler/observe/cost/cost.h"

#include "compiler/ir/marks.h"

#include <string.h>

/* The optimiser may have marked a function as touching no memory, and now it updates the meter. */
static void drop_memory_attributes(LLVMValueRef callable)
{
    ir_remove_attribute(callable, LLVMAttributeFunctionIndex, "memory");
    ir_remove_attribute(callable, LLVMAttributeFunctionIndex, "speculatable");
}

void meter_permit_updates(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module) {
        if (!LLVMGetIntrinsicID(function) && !is_math_call(ir_name(function))) {
            drop_memory_attributes(function);
        }
        if (!meter_is_costed(function)) {
            continue;
        }
        IR_EACH_INSTRUCTION_OF (at, function) {
            if (ir_is_call(at) && !LLVMIsAIntrinsicInst(at)) {
                drop_memory_attributes(at);
            }
        }
    }
}

bool meter_is_costed(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && !g_str_has_prefix(ir_name(function), "swemu.");
}

GHashTable *meter_awaited_words(LLVMValueRef function)
{
    GHashTable *awaited = g_hash_table_new(NULL, NULL);
    IR_EACH_INSTRUCTION_OF (at, function) {
        if (strcmp(ir_callee_name(at), "swemu_spin") == 0) {
            g_hash_table_add(awaited, without_casts(LLVMGetOperand(at, 0)));
        }
    }
    return awaited;
}

static bool has_kind(LLVMValueRef value, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == kind;
}

void meter_announce_flag(LLVMBuilderRef builder, GHashTable *awaited, LLVMValueRef access)
{
    bool store = LLVMIsAStoreInst(access);
    LLVMValueRef address = ir_address_of(access);
    LLVMValueRef value = store ? LLVMGetOperand(access, 0) : access;
    bool is_data = has_kind(value, LLVMDoubleTypeKind) || has_kind(value, LLVMFloatTypeKind) ||
                   has_kind(value, LLVMHalfTypeKind) || has_kind(value, LLVMVectorTypeKind);
    /* The wait analysis has marked the loads of flags. A store may end a wait in another file. */
    bool is_flag = store ? LLVMGetVolatile(access) && !is_data
                         : ir_is_marked(access, WAIT_MARK) || ir_is_marked(access, FLAG_READ_MARK);
    if (is_flag || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic ||
        g_hash_table_contains(awaited, without_casts(address))) {
        ir_call_hook(builder, store ? "swemu_timed_store" : "swemu_timed_load", "vp", &address);
    }
}

/* A call that lacks a prototype may have any arguments. */
bool is_block_operation(LLVMValueRef call, bool copies)
{
    return (copies ? is_copy_call : is_fill_call)(ir_callee_name(call)) && LLVMGetNumArgOperands(call) >= 3 &&
           ir_is_pointer(LLVMGetOperand(call, 0)) && (!copies || ir_is_pointer(LLVMGetOperand(call, 1))) &&
           has_kind(LLVMGetOperand(call, 2), LLVMIntegerTypeKind);
}

LLVMValueRef meter_words_of(LLVMBuilderRef builder, LLVMValueRef bytes)
{
    LLVMTypeRef type = LLVMTypeOf(bytes);
    LLVMValueRef rounded = LLVMBuildAdd(builder, bytes, LLVMConstInt(type, WORD_BYTES - 1, false), "");
    return LLVMBuildUDiv(builder, rounded, LLVMConstInt(type, WORD_BYTES, false), "");
}

LLVMValueRef base_of(LLVMValueRef address)
{
    LLVMValueRef base = without_casts(ir_base_object(address));
    return base == address ? base : base_of(base);
}

static void guard_call(LLVMBuilderRef builder, const struct guarded_call *guarded)
{
    if (LLVMIsAConstant(guarded->condition)) {
        return; /* no call is made for a condition that is known to be false */
    }
    if (LLVMGetInstructionParent(guarded->call) == LLVMGetEntryBasicBlock(ir_function_of(guarded->call))) {
        ir_after_locals(ir_function_of(guarded->call));
    }
    ir_if_rarely(builder, guarded->condition, guarded->call);
    LLVMInstructionRemoveFromParent(guarded->call);
    LLVMInsertIntoBuilder(builder, guarded->call);
}

/* The middle one goes first. Splitting a block moves its debug records on to the point of the split, so from
 * first to last would carry them all along, in quadratic time. */
static void guard_range(LLVMBuilderRef builder, const GArray *guarded, unsigned first, unsigned end)
{
    if (first < end) {
        unsigned middle = first + (end - first) / 2;
        guard_call(builder, &g_array_index(guarded, struct guarded_call, middle));
        guard_range(builder, guarded, first, middle);
        guard_range(builder, guarded, middle + 1, end);
    }
}

void meter_guard_calls(LLVMBuilderRef builder, GArray *guarded)
{
    guard_range(builder, guarded, 0, guarded->len);
    g_array_set_size(guarded, 0);
}
