/* Tells the load of a flag from the load of data. A load is a wait if it decides whether a loop ends, and
 * nothing in that decision advances with the loop. */
#include "compiler/observe/accesses.h"

#include <string.h>

enum {
    DEPTH_LIMIT = 24,
    USE_LIMIT = 64,
};

struct loop {
    struct observer *observer;
    GHashTable *blocks;
    GPtrArray *stores; /* those of a computed value */
    bool bare;         /* it holds nothing that an optimiser must take for a change of memory */
};

/* The values that one condition is computed from. */
struct slice {
    const struct loop *loop;
    GHashTable *seen;
    GPtrArray *path;
    GPtrArray *loads;
    bool advances;
};

static bool holds(const struct loop *loop, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && g_hash_table_contains(loop->blocks, LLVMGetInstructionParent(value));
}

static bool is_stored_to(const struct loop *loop, LLVMValueRef pointer)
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
    IR_EACH_BLOCK(block, callee)
    {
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
    if (!holds(slice->loop, value) && !is_in_callee(slice, value)) {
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
static void find_bound(const struct loop *loop, LLVMValueRef test, bool stays, LLVMValueRef load,
                       struct wait *wait)
{
    if (!LLVMIsAICmpInst(test) || without_casts(LLVMGetOperand(test, 0)) != load || !holds(loop, load)) {
        return;
    }
    LLVMValueRef bound = without_casts(LLVMGetOperand(test, 1));
    if (holds(loop, bound) || LLVMGetTypeKind(LLVMTypeOf(bound)) != LLVMIntegerTypeKind) {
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

static void study_test(const struct loop *loop, LLVMValueRef test, bool stays, bool whole)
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
        if (loop->bare && holds(loop, load) && ir_is_marked(load, "swemu.bare")) {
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

static LLVMValueRef condition_of(LLVMBasicBlockRef block)
{
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    if (LLVMIsASwitchInst(last)) {
        return LLVMGetOperand(last, 0);
    }
    return origin_opcode(last) != LLVMInvoke && LLVMGetNumSuccessors(last) == 2 ? LLVMGetCondition(last)
                                                                                : NULL;
}

/* Each side of && and || is a test of its own: one may wait while the other counts. */
static void study_condition(const struct loop *loop, LLVMValueRef condition, bool stays, int depth)
{
    if (!condition || !holds(loop, condition)) {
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
            study_condition(loop, condition_of(LLVMGetIncomingBlock(condition, i)), stays, depth + 1);
        }
    }
}

static void survey_block(struct loop *loop, LLVMBasicBlockRef block)
{
    IR_EACH_INSTRUCTION(at, block)
    {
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

static void study_exits(const struct loop *loop, LLVMBasicBlockRef block)
{
    LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(last); i++) {
        if (!g_hash_table_contains(loop->blocks, LLVMGetSuccessor(last, i))) {
            study_condition(loop, condition_of(block), i != 0, 0);
            return;
        }
    }
}

static void study_loop(struct observer *observer, LLVMBasicBlockRef header, LLVMBasicBlockRef latch)
{
    struct loop loop = {observer, g_hash_table_new(NULL, NULL), g_ptr_array_new(),
                        observer->unit->optimisation > 0};
    GPtrArray *blocks = g_ptr_array_new();
    g_hash_table_add(loop.blocks, header);
    g_ptr_array_add(blocks, header);
    if (g_hash_table_add(loop.blocks, latch)) {
        g_ptr_array_add(blocks, latch);
    }
    for (unsigned i = 1; i < blocks->len; i++) {
        IR_EACH_USE(use, LLVMBasicBlockAsValue(blocks->pdata[i]))
        {
            LLVMValueRef branch = LLVMIsATerminatorInst(LLVMGetUser(use));
            if (branch && g_hash_table_add(loop.blocks, LLVMGetInstructionParent(branch))) {
                g_ptr_array_add(blocks, LLVMGetInstructionParent(branch));
            }
        }
    }
    for (unsigned i = 0; i < blocks->len; i++) {
        survey_block(&loop, blocks->pdata[i]);
    }
    for (unsigned i = 0; i < blocks->len; i++) {
        study_exits(&loop, blocks->pdata[i]);
    }
    g_ptr_array_unref(blocks);
    g_ptr_array_unref(loop.stores);
    g_hash_table_unref(loop.blocks);
}

/* Every edge back to a block on the depth-first path closes a loop. */
void roles_find_waits(struct observer *observer)
{
    struct step {
        LLVMBasicBlockRef block;
        unsigned next;
    } first = {LLVMGetEntryBasicBlock(observer->function), 0};
    GHashTable *seen = g_hash_table_new(NULL, NULL);
    GHashTable *open = g_hash_table_new(NULL, NULL);
    GArray *path = g_array_new(false, false, sizeof first);
    g_array_append_val(path, first);
    while (path->len) {
        struct step *top = &g_array_index(path, struct step, path->len - 1);
        LLVMValueRef last = LLVMGetBasicBlockTerminator(top->block);
        if (top->next == LLVMGetNumSuccessors(last)) {
            g_hash_table_remove(open, top->block);
            g_array_set_size(path, path->len - 1);
            continue;
        }
        struct step step = {LLVMGetSuccessor(last, top->next++), 0};
        if (g_hash_table_contains(open, step.block)) {
            study_loop(observer, step.block, top->block);
        } else if (g_hash_table_add(seen, step.block)) {
            g_hash_table_add(open, step.block);
            g_array_append_val(path, step);
        }
    }
    g_array_unref(path);
    g_hash_table_unref(open);
    g_hash_table_unref(seen);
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
        IR_EACH_USE(use, values[i])
        {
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
