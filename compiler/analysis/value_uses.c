/* What a loaded value is for, as far as its users in the same function show. */
#include "compiler/observe/check/accesses.h"

enum {
    USE_LIMIT = 64,
};

enum verdict {
    FOLLOW,
    HARMLESS,
    FOUND,
};

/* Follows the loaded value to its users, until `judge` finds one. A value with very many users is found. */
static bool any_use(LLVMValueRef load,
                    enum verdict (*judge)(LLVMValueRef load, LLVMValueRef value, LLVMValueRef user))
{
    LLVMValueRef values[USE_LIMIT] = {load};
    unsigned count = 1;
    for (unsigned i = 0; i < count; i++) {
        IR_EACH_USE (use, values[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            enum verdict verdict = judge(load, values[i], user);
            for (unsigned j = 0; verdict == FOLLOW && j < count; j++) {
                verdict = values[j] == user ? HARMLESS : FOLLOW;
            }
            if (verdict == FOUND || (verdict == FOLLOW && count == USE_LIMIT)) {
                return true;
            }
            if (verdict == FOLLOW) {
                values[count++] = user;
            }
        }
    }
    return false;
}

static enum verdict judge_computation(LLVMValueRef load, LLVMValueRef value, LLVMValueRef user)
{
    (void)load;
    switch (origin_opcode(user)) {
    case LLVMStore:
        return LLVMGetOperand(user, 1) == value ? FOUND : HARMLESS;
    case LLVMAnd: /* the store of a bit-field keeps its neighbours in this way */
        return LLVMIsConstant(LLVMGetOperand(user, 1)) ? FOLLOW : FOUND;
    case LLVMOr:
        return LLVMGetOperand(user, 0) == value && origin_opcode(value) == LLVMAnd ? FOLLOW : FOUND;
    case LLVMBitCast:
    case LLVMInsertElement:
    case LLVMInsertValue:
    case LLVMShuffleVector:
    case LLVMPHI:
        return FOLLOW;
    default:
        return FOUND;
    }
}

/* clang passes a small struct as two values, which it loads through a struct type without a name. */
static bool is_half_of_argument(LLVMValueRef load)
{
    LLVMValueRef field = LLVMIsAGetElementPtrInst(LLVMGetOperand(load, 0));
    LLVMTypeRef whole = field ? LLVMGetGEPSourceElementType(field) : NULL;
    return whole && LLVMGetTypeKind(whole) == LLVMStructTypeKind && LLVMIsLiteralStruct(whole);
}

bool roles_only_copied(LLVMValueRef load)
{
    return is_half_of_argument(load) || !any_use(load, judge_computation);
}

LLVMValueRef roles_original(LLVMValueRef store)
{
    LLVMValueRef load = LLVMIsALoadInst(LLVMGetOperand(store, 0));
    LLVMValueRef at = store;
    for (int steps = 0; load && steps < USE_LIMIT && (at = LLVMGetPreviousInstruction(at)); steps++) {
        if (at == load) {
            return LLVMGetOperand(load, 0);
        }
        if (LLVMIsAStoreInst(at) ||
            (LLVMIsACallInst(at) && !LLVMIsADbgInfoIntrinsic(at) && origin_root(at) == at)) {
            break;
        }
    }
    return NULL;
}

static bool stores_to(LLVMValueRef instruction, LLVMValueRef load)
{
    return LLVMIsAStoreInst(instruction) &&
           origin_same_address(LLVMGetOperand(instruction, 1), LLVMGetOperand(load, 0));
}

/* `n = counter; counter = n + 1;` and `if (x > best) best = x;` are updates, whatever else they decide. */
static enum verdict judge_update(LLVMValueRef load, LLVMValueRef value, LLVMValueRef user)
{
    if (LLVMIsAStoreInst(user)) {
        return stores_to(user, load) ? FOUND : HARMLESS;
    }
    if (!LLVMIsAICmpInst(user)) {
        return LLVMIsABinaryOperator(user) || LLVMIsACastInst(user) ? FOLLOW : HARMLESS;
    }
    LLVMIntPredicate is = LLVMGetICmpPredicate(user);
    LLVMValueRef rival = LLVMGetOperand(user, LLVMGetOperand(user, 0) == value);
    if (is == LLVMIntEQ || is == LLVMIntNE || LLVMIsConstant(rival)) {
        return HARMLESS;
    }
    IR_EACH_BLOCK (block, ir_function_of(load)) {
        IR_EACH_INSTRUCTION (at, block) {
            if (stores_to(at, load) && origin_same_address(LLVMGetOperand(at, 0), rival)) {
                return FOUND;
            }
        }
    }
    return HARMLESS;
}

/* A copy in a plain variable may be tested later; one in an array is data. */
static enum verdict judge_steering(LLVMValueRef load, LLVMValueRef value, LLVMValueRef user)
{
    (void)load;
    if (LLVMIsAStoreInst(user)) {
        return LLVMGetOperand(user, 0) == value && !origin_is_derived(LLVMGetOperand(user, 1)) ? FOUND
                                                                                               : HARMLESS;
    }
    if (LLVMIsATerminatorInst(user)) {
        return FOUND;
    }
    return LLVMIsACallInst(user) || LLVMIsALoadInst(user) ? HARMLESS : FOLLOW;
}

bool roles_may_steer(LLVMValueRef load)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(load));
    return (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind) && any_use(load, judge_steering) &&
           !any_use(load, judge_update);
}
