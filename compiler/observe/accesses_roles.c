/* Tells the load of a flag from the load of data. A load is a wait if it decides whether a loop ends, and
 * nothing in that decision advances with the loop. */
#include "compiler/observe/accesses.h"

#include "compiler/lower/loops.h"

#include <string.h>

enum {
    DEPTH_LIMIT = 24,
    USE_LIMIT = 64,
};

struct survey {
    struct observer *observer;
    const struct loop *shape;
    GPtrArray *stores; /* those of a computed value */
    bool bare;         /* it holds nothing that an optimiser must take for a change of memory */
};

/* The values that one condition is computed from. */
struct slice {
    const struct survey *loop;
    GHashTable *seen;
    GPtrArray *path;
    GPtrArray *loads;
    bool advances;
};

static bool is_stored_to(const struct survey *loop, LLVMValueRef pointer)
{
    for (unsigned i = 0; i < loop->stores->len; i++) {
        if (origin_same_address(LLVMGetOperand(loop->stores->pdata[i], 1), pointer)) {
            return true;
        }
    }
    return false;
}

/* Whether the path has come back to the value by way of a computation. */
static bool closes_recurrence(const struct slice *slice, LLVMValueRef value)
{
    bool computed = false;
    for (unsigned i = slice->path->len; i-- > 0;) {
        computed |= !LLVMIsAPHINode(slice->path->pdata[i]);
        if (slice->path->pdata[i] == value) {
            return computed;
        }
    }
    return false;
}

static void slice_add(struct slice *slice, LLVMValueRef value, bool in_address);

static void slice_add_results(struct slice *slice, LLVMValueRef call, bool in_address)
{
    LLVMValueRef callee = origin_root(LLVMGetCalledValue(call));
    if (!LLVMIsAFunction(callee)) {
        return;
    }
    IR_EACH_BLOCK (block, callee) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAReturnInst(last) && LLVMGetNumOperands(last) == 1) {
            slice_add(slice, LLVMGetOperand(last, 0), in_address);
        }
    }
}

static bool is_in_callee(const struct slice *slice, LLVMValueRef instruction)
{
    return ir_function_of(instruction) != slice->loop->observer->function;
}

static void slice_add(struct slice *slice, LLVMValueRef value, bool in_address)
{
    if (slice->advances || !LLVMIsAInstruction(value)) {
        return;
    }
    if (!loop_computes(slice->loop->shape, value) && !is_in_callee(slice, value)) {
        /* The first look at a flag may come before the loop. */
        bool merged = slice->path->len && LLVMIsAPHINode(slice->path->pdata[slice->path->len - 1]);
        if (merged && !in_address && LLVMIsALoadInst(value)) {
            g_ptr_array_add(slice->loads, value);
        }
        return;
    }
    if (!g_hash_table_add(slice->seen, value)) {
        slice->advances = closes_recurrence(slice, value);
        return;
    }
    if (slice->path->len > DEPTH_LIMIT ||
        (LLVMIsALoadInst(value) && is_stored_to(slice->loop, LLVMGetOperand(value, 0)))) {
        slice->advances = true;
        return;
    }
    g_ptr_array_add(slice->path, value);
    if (LLVMIsALoadInst(value) && !in_address) {
        g_ptr_array_add(slice->loads, value);
    } else if (LLVMIsACallInst(value)) {
        slice_add_results(slice, value, in_address);
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        slice_add(slice, LLVMGetOperand(value, i), in_address || LLVMIsALoadInst(value));
    }
    g_ptr_array_set_size(slice->path, (int)slice->path->len - 1);
}

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while (LLVMIsACastInst(value)) {
        value = LLVMGetOperand(value, 0);
    }
    return value;
}

/* A loop on `word < n` or `!word` ends for more than one value, and promises only the least. */
static void find_bound(const struct survey *loop, LLVMValueRef test, bool stays, LLVMValueRef load,
                       struct wait *wait)
{
    if (!LLVMIsAICmpInst(test) || without_casts(LLVMGetOperand(test, 0)) != load ||
        !loop_computes(loop->shape, load)) {
        return;
    }
    LLVMValueRef bound = without_casts(LLVMGetOperand(test, 1));
    if (loop_computes(loop->shape, bound) || LLVMGetTypeKind(LLVMTypeOf(bound)) != LLVMIntegerTypeKind) {
        return;
    }
    LLVMIntPredicate is = LLVMGetICmpPredicate(test);
    if (stays ? is == LLVMIntSLT || is == LLVMIntULT : is == LLVMIntSGE || is == LLVMIntUGE) {
        wait->bound = bound;
    } else if ((stays ? is == LLVMIntSLE || is == LLVMIntULE : is == LLVMIntSGT || is == LLVMIntUGT) ||
               (is == (stays ? LLVMIntEQ : LLVMIntNE) && LLVMIsNull(bound))) {
        wait->bound = bound;
        wait->bound_excess = 1;
    }
}

static void study_test(const struct survey *loop, LLVMValueRef test, bool stays, bool whole)
{
    struct slice slice = {loop, g_hash_table_new(NULL, NULL), g_ptr_array_new(), g_ptr_array_new(), false};
    slice_add(&slice, test, false);
    for (unsigned i = 0; !slice.advances && i < slice.loads->len; i++) {
        LLVMValueRef load = slice.loads->pdata[i];
        if (g_hash_table_contains(loop->observer->waits, load)) {
            continue;
        }
        struct wait *wait = g_new0(struct wait, 1);
        wait->flags = SWEMU_ACCESS_WAIT;
        if (loop->bare && loop_computes(loop->shape, load) && ir_is_marked(load, "swemu.bare")) {
            wait->flags |= SWEMU_ACCESS_BARE;
        }
        if (whole) {
            find_bound(loop, test, stays, load, wait);
        }
        g_hash_table_insert(loop->observer->waits, load, wait);
    }
    g_hash_table_unref(slice.seen);
    g_ptr_array_unref(slice.path);
    g_ptr_array_unref(slice.loads);
}

/* Each side of && and || is a test of its own: one may wait while the other counts. */
static void study_condition(const struct survey *loop, LLVMValueRef condition, bool stays, int depth)
{
    if (!condition || !loop_computes(loop->shape, condition)) {
        return;
    }
    LLVMOpcode opcode = origin_opcode(condition);
    bool joins = LLVMTypeOf(condition) == LLVMInt1TypeInContext(loop->observer->context) &&
                 (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMSelect || opcode == LLVMPHI ||
                  opcode == LLVMXor);
    if (!joins || depth > 4) {
        study_test(loop, condition, stays, depth == 0);
        return;
    }
    for (int i = 0; i < LLVMGetNumOperands(condition); i++) {
        study_condition(loop, LLVMGetOperand(condition, i), stays, depth + 1);
        if (opcode == LLVMPHI) {
            study_condition(loop, block_condition(LLVMGetIncomingBlock(condition, i)), stays, depth + 1);
        }
    }
}

static void survey_block(struct survey *loop, LLVMBasicBlockRef block)
{
    IR_EACH_INSTRUCTION (at, block) {
        const char *callee = ir_callee_name(at);
        if (LLVMIsAStoreInst(at) && !LLVMIsConstant(LLVMGetOperand(at, 0))) {
            g_ptr_array_add(loop->stores, at);
        }
        if (LLVMIsAStoreInst(at) || LLVMIsAFenceInst(at) ||
            (LLVMIsACallInst(at) && !g_str_has_prefix(callee, "llvm.dbg.") &&
             strcmp(callee, "swemu_spin") != 0 && strcmp(callee, "swemu.poll") != 0)) {
            loop->bare = false;
        }
    }
}

void roles_find_waits(struct observer *observer)
{
    g_autoptr(GPtrArray) loops = loops_find(observer->function);
    for (unsigned i = 0; i < loops->len; i++) {
        const struct loop *shape = loops->pdata[i];
        g_autoptr(GPtrArray) stores = g_ptr_array_new();
        struct survey loop = {observer, shape, stores, observer->unit->optimisation > 0};
        for (unsigned j = 0; j < shape->blocks->len; j++) {
            survey_block(&loop, shape->blocks->pdata[j]);
        }
        for (unsigned j = 0; j < shape->blocks->len; j++) {
            LLVMBasicBlockRef block = shape->blocks->pdata[j];
            if (loop_exits_at(shape, block)) {
                bool stays = loop_has_block(shape, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), 0));
                study_condition(&loop, block_condition(block), stays, 0);
            }
        }
    }
}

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

bool roles_only_copied(LLVMValueRef load)
{
    return !any_use(load, judge_computation);
}

static enum verdict judge_steering(LLVMValueRef load, LLVMValueRef value, LLVMValueRef user)
{
    if (LLVMIsAStoreInst(user)) {
        bool updates = origin_same_address(LLVMGetOperand(user, 1), LLVMGetOperand(load, 0));
        return updates || LLVMGetOperand(user, 0) != value ? HARMLESS : FOUND;
    }
    if (LLVMIsATerminatorInst(user)) {
        return FOUND;
    }
    return LLVMIsACallInst(user) || LLVMIsALoadInst(user) ? HARMLESS : FOLLOW;
}

bool roles_may_steer(LLVMValueRef load)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(load));
    return (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind) && any_use(load, judge_steering);
}
