#include "compiler/observe/check/accesses.h"

#include "compiler/ir/marks.h"

enum {
    DEPTH_LIMIT = 8,
};

LLVMOpcode origin_opcode(LLVMValueRef value)
{
    if (LLVMIsACallInst(value) && g_str_has_prefix(ir_callee_name(value), CAST_PREFIX)) {
        return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind ? LLVMIntToPtr : LLVMPtrToInt;
    }
    if (LLVMIsAInstruction(value)) {
        return LLVMGetInstructionOpcode(value);
    }
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : 0;
}

static bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

/* Counts the pointers that an integer is made from, and leaves one of them in `pointer`. */
static int pointers_in(LLVMValueRef integer, int depth, LLVMValueRef *pointer)
{
    if (depth > DEPTH_LIMIT) {
        return 0;
    }
    switch (origin_opcode(integer)) {
    case LLVMPtrToInt:
        *pointer = LLVMGetOperand(integer, 0);
        return 1;
    case LLVMTrunc:
    case LLVMSExt:
    case LLVMZExt:
        return pointers_in(LLVMGetOperand(integer, 0), depth + 1, pointer);
    case LLVMAdd:
    case LLVMAnd:
    case LLVMOr:
        return pointers_in(LLVMGetOperand(integer, 0), depth + 1, pointer) +
               pointers_in(LLVMGetOperand(integer, 1), depth + 1, pointer);
    case LLVMSub:
        /* Subtracting a pointer leaves no one pointer as the source. */
        return 2 * pointers_in(LLVMGetOperand(integer, 1), depth + 1, pointer) +
               pointers_in(LLVMGetOperand(integer, 0), depth + 1, pointer);
    default:
        return 0;
    }
}

/* The value that this one is an offset or a cast of, or NULL. */
static LLVMValueRef parent_of(LLVMValueRef value)
{
    LLVMValueRef pointer = NULL;
    LLVMOpcode opcode = origin_opcode(value);
    if (!is_pointer(value)) {
        return pointers_in(value, 0, &pointer) == 1 && is_pointer(pointer) ? pointer : NULL;
    }
    if (opcode == LLVMIntToPtr) {
        return parent_of(LLVMGetOperand(value, 0));
    }
    if (opcode == LLVMGetElementPtr || opcode == LLVMBitCast || opcode == LLVMFreeze ||
        g_str_has_prefix(ir_callee_name(value), "llvm.threadlocal.address")) {
        return LLVMGetOperand(value, 0);
    }
    return NULL;
}

LLVMValueRef origin_root(LLVMValueRef pointer)
{
    /* Unreachable code may define a pointer by itself. */
    for (int steps = 0; steps < 1000; steps++) {
        LLVMValueRef parent = parent_of(pointer);
        if (!parent) {
            break;
        }
        pointer = parent;
    }
    return pointer;
}

static bool adds_offset(LLVMValueRef value)
{
    switch (origin_opcode(value)) {
    case LLVMGetElementPtr:
        for (int i = 1; i < LLVMGetNumOperands(value); i++) {
            if (!LLVMIsNull(LLVMGetOperand(value, i))) {
                return true;
            }
        }
        return false;
    case LLVMBitCast:
    case LLVMPtrToInt:
    case LLVMCall:
        return false;
    default:
        return true;
    }
}

bool origin_is_derived(LLVMValueRef pointer)
{
    LLVMValueRef root = origin_root(pointer);
    if (!is_pointer(root)) {
        return false;
    }
    for (; pointer != root; pointer = parent_of(pointer)) {
        if (adds_offset(pointer)) {
            return true;
        }
    }
    return LLVMIsAPHINode(root) || LLVMIsASelectInst(root);
}

static bool same_value(LLVMValueRef one, LLVMValueRef other, int depth)
{
    if (one == other) {
        return true;
    }
    LLVMOpcode opcode = origin_opcode(one);
    if (depth > DEPTH_LIMIT || !opcode || opcode != origin_opcode(other) || opcode == LLVMPHI ||
        opcode == LLVMAlloca || LLVMGetNumOperands(one) != LLVMGetNumOperands(other) ||
        (opcode == LLVMCall && !parent_of(one))) {
        return false;
    }
    for (int i = 0; i < LLVMGetNumOperands(one); i++) {
        if (!same_value(LLVMGetOperand(one, i), LLVMGetOperand(other, i), depth + 1)) {
            return false;
        }
    }
    return true;
}

bool origin_same_address(LLVMValueRef one, LLVMValueRef other)
{
    return same_value(one, other, 0);
}

/* An integer that has been through arithmetic may point anywhere near the object that it is meant for. */
static bool is_computed_integer(LLVMValueRef root)
{
    if (origin_opcode(root) != LLVMIntToPtr) {
        return !is_pointer(root);
    }
    LLVMValueRef integer = LLVMGetOperand(root, 0);
    while (origin_opcode(integer) == LLVMSExt || origin_opcode(integer) == LLVMZExt) {
        integer = LLVMGetOperand(integer, 0);
    }
    return origin_opcode(integer) != LLVMCall;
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
        struct base_pointer incoming = origin_of(observer, origin_root(LLVMGetIncomingValue(phi, i)));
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
    struct base_pointer yes = origin_of(observer, origin_root(LLVMGetOperand(select, 1)));
    struct base_pointer no = origin_of(observer, origin_root(LLVMGetOperand(select, 2)));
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
    if (observer->unit->side == SIDE_MASTER || !is_pointer(root) || LLVMIsUndef(root) ||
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
    emit_position(observer, LLVMIsAInstruction(root) ? root : observer->shadow, true);
    LLVMValueRef address = emit_integer(observer, root);
    origin.pattern = emit_pattern(observer, address);
    if (!is_computed_integer(root)) {
        origin.base = address;
    }
    return remember(observer, root, origin);
}
