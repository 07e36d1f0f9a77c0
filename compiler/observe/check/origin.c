/* Emits the code that tracks, for each pointer, the base address and the tag of the object it points into. */
#include "compiler/observe/check/accesses.h"

/* An integer that has been through arithmetic may point anywhere near the object that it is meant for. */
static bool is_computed_integer(LLVMValueRef root)
{
    if (effective_opcode(root) != LLVMIntToPtr) {
        return !ir_is_pointer(root);
    }
    LLVMValueRef integer = LLVMGetOperand(root, 0);
    while (effective_opcode(integer) == LLVMSExt || effective_opcode(integer) == LLVMZExt) {
        integer = LLVMGetOperand(integer, 0);
    }
    return effective_opcode(integer) != LLVMCall;
}

static struct base_pointer remember(struct observer *observer, LLVMValueRef root, struct base_pointer origin)
{
    g_hash_table_insert(observer->origins, root, g_memdup2(&origin, sizeof origin));
    return origin;
}

static struct base_pointer origin_of_phi(struct observer *observer, LLVMValueRef phi)
{
    LLVMPositionBuilderBefore(observer->builder, phi);
    struct base_pointer merged = {LLVMBuildPhi(observer->builder, observer->i64, ""),
                                  LLVMBuildPhi(observer->builder, observer->i64, ""), NULL};
    remember(observer, phi, merged);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        struct base_pointer incoming = origin_of(observer, pointer_root(LLVMGetIncomingValue(phi, i)));
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        LLVMPositionBuilderBefore(observer->builder, LLVMGetBasicBlockTerminator(block));
        incoming.pattern = origin_pattern(observer, incoming);
        LLVMAddIncoming(merged.base, &incoming.base, &block, 1);
        LLVMAddIncoming(merged.pattern, &incoming.pattern, &block, 1);
    }
    return merged;
}

static struct base_pointer origin_of_select(struct observer *observer, LLVMValueRef select)
{
    struct base_pointer yes = origin_of(observer, pointer_root(LLVMGetOperand(select, 1)));
    struct base_pointer no = origin_of(observer, pointer_root(LLVMGetOperand(select, 2)));
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    emit_position(observer, select, true);
    yes.pattern = origin_pattern(observer, yes);
    no.pattern = origin_pattern(observer, no);
    struct base_pointer chosen = {LLVMBuildSelect(observer->builder, condition, yes.base, no.base, ""),
                                  LLVMBuildSelect(observer->builder, condition, yes.pattern, no.pattern, ""),
                                  NULL};
    return remember(observer, select, chosen);
}

LLVMValueRef origin_pattern(struct observer *observer, struct base_pointer origin)
{
    return origin.slot ? LLVMBuildLoad2(observer->builder, observer->i64, origin.slot, "") : origin.pattern;
}

/* A local gets its tag when it is declared, which a phi that names it need not come after. */
static struct base_pointer origin_of_local(struct observer *observer, LLVMValueRef local,
                                           LLVMValueRef declaration)
{
    struct base_pointer origin = {.slot = ir_local(observer->function, observer->i64, "tag")};
    emit_position(observer, local, true);
    origin.base = emit_integer(observer, local);
    emit_position(observer, declaration, true);
    LLVMBuildStore(observer->builder, emit_pattern(observer, origin.base), origin.slot);
    ir_position_before(observer->builder, ir_after_locals(observer->function));
    LLVMBuildStore(observer->builder, LLVMConstAllOnes(observer->i64), origin.slot);
    return remember(observer, local, origin);
}

struct base_pointer origin_of(struct observer *observer, LLVMValueRef root)
{
    struct base_pointer origin = {LLVMConstNull(observer->i64), LLVMConstAllOnes(observer->i64), NULL};
    if (observer->unit->side == SIDE_MASTER || !ir_is_pointer(root) || LLVMIsUndef(root) ||
        LLVMIsATerminatorInst(root)) {
        return origin;
    }
    const struct base_pointer *known = g_hash_table_lookup(observer->origins, root);
    if (known) {
        return *known;
    }
    if (LLVMIsAPHINode(root)) {
        return origin_of_phi(observer, root);
    }
    if (LLVMIsASelectInst(root)) {
        return origin_of_select(observer, root);
    }
    LLVMValueRef declaration = g_hash_table_lookup(observer->locals, root);
    if (declaration) {
        return origin_of_local(observer, root, declaration);
    }
    emit_position(observer, LLVMIsAInstruction(root) && !ir_is_fixed_local(root) ? root : observer->shadow,
                  true);
    LLVMValueRef address = emit_integer(observer, root);
    origin.pattern = emit_pattern(observer, address);
    if (!is_computed_integer(root)) {
        origin.base = address;
    }
    return remember(observer, root, origin);
}
