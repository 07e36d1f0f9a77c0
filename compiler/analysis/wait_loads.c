/* Tells the load of a flag from the load of data. A load is a wait if it decides whether a loop ends, and
 * nothing in that decision advances with the loop. */
#include "compiler/observe/check/accesses.h"

#include "compiler/ir/loops.h"
#include "compiler/ir/marks.h"
#include "compiler/ir/runtime_calls.h"

#include <string.h>

enum {
    DEPTH_LIMIT = 24,
    CALLEE_BLOCKS_LIMIT = 200,
};

struct survey {
    struct observer *observer;
    const struct loop *shape;
    GPtrArray *stores; /* those of a computed value */
    bool bare;         /* it holds nothing that an optimiser must take for a change of memory */
};

/* The values that one condition is computed from. */
struct lineage {
    const struct survey *loop;
    GHashTable *seen;
    GPtrArray *path;
    GPtrArray *loads;
    bool advances;
    bool ignores_inner_loops;
};

static struct lineage lineage_new(const struct survey *loop, bool ignores_inner_loops)
{
    return (struct lineage){loop,  g_hash_table_new(NULL, NULL), g_ptr_array_new(), g_ptr_array_new(),
                            false, ignores_inner_loops};
}

static void lineage_clear(struct lineage *lineage)
{
    g_hash_table_unref(lineage->seen);
    g_ptr_array_unref(lineage->path);
    g_ptr_array_unref(lineage->loads);
}

/* Returns NULL if the instruction is known as a wait already. */
static struct look *add_look(const struct survey *loop, LLVMValueRef instruction)
{
    if (g_hash_table_contains(loop->observer->waits, instruction)) {
        return NULL;
    }
    struct look *look = g_new0(struct look, 1);
    look->flags = SWEMU_ACCESS_WAIT;
    g_hash_table_insert(loop->observer->waits, instruction, look);
    return look;
}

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
static bool closes_recurrence(const struct lineage *lineage, LLVMValueRef value)
{
    bool computed = false;
    bool counts = !lineage->ignores_inner_loops;
    for (unsigned i = lineage->path->len; i-- > 0;) {
        computed |= !LLVMIsAPHINode(lineage->path->pdata[i]);
        counts |= loop_next_value(lineage->loop->shape, lineage->path->pdata[i]) != NULL;
        if (lineage->path->pdata[i] == value) {
            return computed && counts;
        }
    }
    return false;
}

static void lineage_add(struct lineage *lineage, LLVMValueRef value, bool in_address);

static void lineage_add_results(struct lineage *lineage, LLVMValueRef call, bool in_address)
{
    LLVMValueRef callee = origin_root(LLVMGetCalledValue(call));
    if (!LLVMIsAFunction(callee)) {
        return;
    }
    IR_EACH_BLOCK (block, callee) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (LLVMIsAReturnInst(last) && LLVMGetNumOperands(last) == 1) {
            lineage_add(lineage, LLVMGetOperand(last, 0), in_address);
        }
    }
}

static bool is_in_callee(const struct lineage *lineage, LLVMValueRef instruction)
{
    return ir_function_of(instruction) != lineage->loop->observer->function;
}

static void lineage_add(struct lineage *lineage, LLVMValueRef value, bool in_address)
{
    if (lineage->advances || !LLVMIsAInstruction(value)) {
        return;
    }
    if (!loop_computes(lineage->loop->shape, value) && !is_in_callee(lineage, value)) {
        /* The first look at a flag may come before the loop. */
        bool merged = lineage->path->len && LLVMIsAPHINode(lineage->path->pdata[lineage->path->len - 1]);
        if (merged && !in_address && LLVMIsALoadInst(value)) {
            g_ptr_array_add(lineage->loads, value);
        }
        return;
    }
    if (!g_hash_table_add(lineage->seen, value)) {
        lineage->advances = closes_recurrence(lineage, value);
        return;
    }
    if (lineage->path->len > DEPTH_LIMIT ||
        (LLVMIsALoadInst(value) && is_stored_to(lineage->loop, LLVMGetOperand(value, 0)))) {
        lineage->advances = true;
        return;
    }
    g_ptr_array_add(lineage->path, value);
    if (LLVMIsALoadInst(value) && !in_address) {
        g_ptr_array_add(lineage->loads, value);
    } else if (LLVMIsACallInst(value)) {
        lineage_add_results(lineage, value, in_address);
    }
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        lineage_add(lineage, LLVMGetOperand(value, i), in_address || LLVMIsALoadInst(value));
    }
    g_ptr_array_set_size(lineage->path, (int)lineage->path->len - 1);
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
                       struct look *look)
{
    if (!LLVMIsAICmpInst(test) || !loop_computes(loop->shape, load)) {
        return;
    }
    bool swapped = without_casts(LLVMGetOperand(test, 1)) == load;
    LLVMValueRef bound = without_casts(LLVMGetOperand(test, !swapped));
    if (without_casts(LLVMGetOperand(test, swapped)) != load) {
        return;
    }
    if (loop_computes(loop->shape, bound) || LLVMGetTypeKind(LLVMTypeOf(bound)) != LLVMIntegerTypeKind) {
        return;
    }
    LLVMIntPredicate is = LLVMGetICmpPredicate(test);
    bool if_less = is == LLVMIntSLT || is == LLVMIntULT || is == LLVMIntSLE || is == LLVMIntULE;
    bool if_equal =
        is == LLVMIntEQ || is == LLVMIntSLE || is == LLVMIntULE || is == LLVMIntSGE || is == LLVMIntUGE;
    bool stays_at_bound = if_equal == stays;
    if (is == LLVMIntEQ || is == LLVMIntNE ? stays_at_bound && LLVMIsNull(bound)
                                           : (if_less != swapped) == stays) {
        look->bound = bound;
        look->bound_excess = stays_at_bound;
    }
}

static void study_test(const struct survey *loop, LLVMValueRef test, bool stays, bool whole)
{
    struct lineage lineage = lineage_new(loop, false);
    lineage_add(&lineage, test, false);
    for (unsigned i = 0; !lineage.advances && i < lineage.loads->len; i++) {
        LLVMValueRef load = lineage.loads->pdata[i];
        struct look *look = add_look(loop, load);
        if (!look) {
            continue;
        }
        if (loop->bare && loop_computes(loop->shape, load) && ir_is_marked(load, BARE_WAIT_MARK)) {
            look->flags |=
                SWEMU_ACCESS_BARE | (loop->observer->unit->optimisation ? 0 : SWEMU_ACCESS_UNOPTIMISED);
        }
        if (whole) {
            find_bound(loop, test, stays, load, look);
        }
    }
    lineage_clear(&lineage);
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

static bool is_bookkeeping(LLVMValueRef call)
{
    const char *callee = ir_callee_name(call);
    return g_str_has_prefix(callee, "llvm.dbg.") || g_str_has_prefix(callee, "llvm.lifetime.") ||
           g_str_has_prefix(callee, "llvm.threadlocal.") || runtime_call_has(call, CALL_BOOKKEEPING) ||
           strcmp(callee, POLL_HELPER) == 0 || g_str_has_prefix(callee, CAST_PREFIX);
}

static void survey_block(struct survey *loop, LLVMBasicBlockRef block)
{
    IR_EACH_INSTRUCTION (at, block) {
        if (LLVMIsAStoreInst(at) && !LLVMIsConstant(LLVMGetOperand(at, 0))) {
            g_ptr_array_add(loop->stores, at);
        }
        /* Lowering has put a fence before each exit. */
        bool fences = LLVMIsAFenceInst(at) && !(loop_exits_at(loop->shape, block) &&
                                                LLVMIsATerminatorInst(LLVMGetNextInstruction(at)));
        if (LLVMIsAStoreInst(at) || fences || (LLVMIsACallInst(at) && !is_bookkeeping(at))) {
            loop->bare = false;
        }
    }
}

/* ---- Loops that do nothing but look ---- */

static bool has_fixed_address(LLVMValueRef pointer)
{
    LLVMValueRef root = origin_root(pointer);
    return (LLVMIsAAllocaInst(root) || (LLVMIsAGlobalVariable(root) && LLVMIsThreadLocal(root))) &&
           !origin_is_derived(pointer);
}

/* Adds the blocks of a callee, which must be as idle, to `blocks`. */
static bool is_idle(LLVMValueRef instruction, GPtrArray *blocks)
{
    if (LLVMIsAStoreInst(instruction)) {
        return LLVMIsConstant(LLVMGetOperand(instruction, 0)) ||
               has_fixed_address(LLVMGetOperand(instruction, 1));
    }
    if (!LLVMIsACallInst(instruction)) {
        LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
        return kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind && !LLVMIsAInvokeInst(instruction) &&
               !LLVMIsAAtomicRMWInst(instruction) && !LLVMIsAAtomicCmpXchgInst(instruction);
    }
    LLVMValueRef callee = ir_callee(instruction);
    if (is_bookkeeping(instruction) ||
        runtime_call_has(instruction, CALL_FETCHES | CALL_WAITS | CALL_FENCES) ||
        LLVMIsAInlineAsm(LLVMGetCalledValue(instruction))) {
        return true;
    }
    if (!callee || LLVMIsDeclaration(callee) || LLVMCountBasicBlocks(callee) > CALLEE_BLOCKS_LIMIT) {
        return false;
    }
    if (!g_ptr_array_find(blocks, LLVMGetEntryBasicBlock(callee), NULL)) {
        IR_EACH_BLOCK (block, callee) {
            g_ptr_array_add(blocks, block);
        }
    }
    return true;
}

/* A loop that does no work, and takes the same course in each turn until memory changes, waits on whatever
 * it tests, however its verdict reaches the exit: `do { ready = 1; for (...) if (flags[i] < step) ready = 0;
 * } while (!ready);`. Its gets fetch flags. */
static void study_idle_loop(const struct survey *loop)
{
    g_autoptr(GPtrArray) blocks = g_ptr_array_copy(loop->shape->blocks, NULL, NULL);
    g_autoptr(GPtrArray) gets = g_ptr_array_new();
    for (unsigned i = 0; i < blocks->len; i++) {
        IR_EACH_INSTRUCTION (at, blocks->pdata[i]) {
            if (!is_idle(at, blocks)) {
                return;
            }
            if (runtime_call_has(at, CALL_FETCHES) && i < loop->shape->blocks->len) {
                g_ptr_array_add(gets, at);
            }
        }
    }
    struct lineage lineage = lineage_new(loop, true);
    for (unsigned i = 0; i < blocks->len; i++) {
        if (block_condition(blocks->pdata[i])) {
            lineage_add(&lineage, block_condition(blocks->pdata[i]), false);
        }
    }
    g_ptr_array_extend(lineage.loads, gets, NULL, NULL);
    for (unsigned i = 0; !lineage.advances && i < lineage.loads->len; i++) {
        add_look(loop, lineage.loads->pdata[i]);
    }
    lineage_clear(&lineage);
}

static void study_exits(const struct survey *loop)
{
    for (unsigned i = 0; i < loop->shape->blocks->len; i++) {
        LLVMBasicBlockRef block = loop->shape->blocks->pdata[i];
        if (loop_exits_at(loop->shape, block)) {
            bool stays = loop_has_block(loop->shape, LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), 0));
            study_condition(loop, block_condition(block), stays, 0);
        }
    }
}

static void study_loops(struct observer *observer, void (*study)(const struct survey *loop))
{
    g_autoptr(GPtrArray) loops = loops_find(observer->function);
    for (unsigned i = 0; i < loops->len; i++) {
        g_autoptr(GPtrArray) stores = g_ptr_array_new();
        struct survey loop = {observer, loops->pdata[i], stores, true};
        for (unsigned j = 0; j < loop.shape->blocks->len; j++) {
            survey_block(&loop, loop.shape->blocks->pdata[j]);
        }
        study(&loop);
    }
}

void observer_find_waits(struct observer *observer, const GPtrArray *functions)
{
    /* The first study knows more about a load, so it goes over every function first. */
    void (*const studies[])(const struct survey *) = {study_exits, study_idle_loop};
    for (size_t i = 0; i < G_N_ELEMENTS(studies); i++) {
        for (unsigned j = 0; j < functions->len; j++) {
            observer->function = functions->pdata[j];
            study_loops(observer, studies[i]);
        }
    }
}
