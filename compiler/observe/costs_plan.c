/* Cuts a function into stretches and times each. A result that is late at the end of one delays the next, so
 * a loop costs what it does in its steady state. */
#include "compiler/observe/costs.h"

#include "compiler/ir/loops.h"
#include "compiler/ir/marks.h"

#include <string.h>

enum {
    SWEEPS = 4
};

/* A block that leads only to a fault is a check of ours, or an assertion. */
static bool is_dead_end(LLVMBasicBlockRef block)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    LLVMValueRef before = LLVMGetPreviousInstruction(end);
    return LLVMIsAUnreachableInst(end) && (!before || is_scaffolding(before));
}

static LLVMBasicBlockRef only_way_on(LLVMValueRef terminator)
{
    LLVMBasicBlockRef way = NULL;
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, i);
        if (is_dead_end(next)) {
            continue;
        }
        if (way) {
            return NULL;
        }
        way = next;
    }
    return way;
}

/* The block that always comes next, and comes after no other. */
static LLVMBasicBlockRef continuation(LLVMBasicBlockRef block)
{
    LLVMBasicBlockRef next = only_way_on(LLVMGetBasicBlockTerminator(block));
    if (!next || next == block || LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(next)))) {
        return NULL;
    }
    return next;
}

/* Whether a block ends by choosing between the two versions of a loop, of which the machine has only one. */
static bool chooses_version(LLVMBasicBlockRef block)
{
    LLVMValueRef condition = block_condition(block);
    return condition && LLVMIsAICmpInst(condition) &&
           strcmp(ir_callee_name(LLVMGetOperand(condition, 0)), GUARD_MARK) == 0;
}

static bool has_effect(LLVMValueRef instruction)
{
    if (LLVMIsATerminatorInst(instruction)) {
        return !only_way_on(instruction) && !chooses_version(LLVMGetInstructionParent(instruction));
    }
    if (LLVMIsACallInst(instruction)) {
        bool pure =
            LLVMIsAIntrinsicInst(instruction) && LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVoidTypeKind;
        return !pure && !is_scaffolding(instruction);
    }
    return LLVMIsAStoreInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
           LLVMIsAAtomicCmpXchgInst(instruction) ||
           (LLVMIsALoadInst(instruction) && LLVMGetVolatile(instruction));
}

/* Whatever feeds only our scaffolding is not the program's work. */
static void find_needed(struct plan *plan)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    IR_EACH_BLOCK (block, plan->function) {
        IR_EACH_INSTRUCTION (at, block) {
            plan->assembly |= strcmp(ir_callee_name(at), INSTRUCTION_MARK) == 0;
            if (has_effect(at)) {
                g_ptr_array_add(pending, at);
            }
        }
    }
    while (pending->len) {
        LLVMValueRef value = g_ptr_array_steal_index(pending, pending->len - 1);
        if (!LLVMIsAInstruction(value) || is_scaffolding(value) || !g_hash_table_add(plan->needed, value)) {
            continue;
        }
        for (int i = 0; i < LLVMGetNumOperands(value); i++) {
            g_ptr_array_add(pending, LLVMGetOperand(value, i));
        }
    }
}

static void free_stretch(gpointer data)
{
    struct stretch *stretch = data;
    g_ptr_array_unref(stretch->blocks);
    g_array_unref(stretch->steps);
    g_array_unref(stretch->entry_values);
    g_array_unref(stretch->lags);
    g_free(stretch);
}

static struct stretch *new_stretch(LLVMBasicBlockRef block)
{
    struct stretch *stretch = g_new0(struct stretch, 1);
    stretch->blocks = g_ptr_array_new();
    stretch->steps = g_array_new(FALSE, FALSE, sizeof(struct step));
    stretch->entry_values = g_array_new(FALSE, FALSE, sizeof(struct entry_value));
    stretch->lags = g_array_new(FALSE, FALSE, sizeof(struct lag));
    stretch->copies = 1;
    for (; block; block = continuation(block)) {
        g_ptr_array_add(stretch->blocks, block);
        IR_EACH_INSTRUCTION (at, block) {
            stretch->waits |= strcmp(ir_callee_name(at), "swemu_spin") == 0;
        }
    }
    return stretch;
}

static LLVMBasicBlockRef last_block(const struct stretch *stretch)
{
    return stretch->blocks->pdata[stretch->blocks->len - 1];
}

/* Puts the stretches in reverse postorder, in which only the edges that close a loop lead backward. */
static void find_stretches(struct plan *plan)
{
    struct visit {
        struct stretch *stretch;
        unsigned successors_seen;
    };
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(struct visit));
    struct visit visit = {new_stretch(LLVMGetEntryBasicBlock(plan->function)), 0};
    g_array_append_val(path, visit);
    while (path->len) {
        struct visit *top = &g_array_index(path, struct visit, path->len - 1);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(last_block(top->stretch));
        if (top->successors_seen == LLVMGetNumSuccessors(terminator)) {
            g_ptr_array_insert(plan->stretches, 0, top->stretch);
            g_array_set_size(path, path->len - 1);
            continue;
        }
        LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, top->successors_seen++);
        if (!is_dead_end(next) && g_hash_table_add(seen, next)) {
            visit = (struct visit){new_stretch(next), 0};
            g_array_append_val(path, visit);
        }
    }
}

/* For each stretch, those whose state it starts from: its loop's ends if it heads one, or else all before it.
 */
static GPtrArray *find_sources(struct plan *plan)
{
    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    bool *heads_loop = g_new0(bool, plan->stretches->len);
    for (unsigned i = 0; i < plan->stretches->len; i++) {
        const struct stretch *stretch = plan->stretches->pdata[i];
        g_hash_table_insert(numbers, stretch->blocks->pdata[0], GUINT_TO_POINTER(i));
        g_ptr_array_add(sources, g_ptr_array_new());
    }
    for (unsigned from = plan->stretches->len; from-- > 0;) {
        struct stretch *stretch = plan->stretches->pdata[from];
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(last_block(stretch));
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
            unsigned to = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, LLVMGetSuccessor(terminator, i)));
            if (to && to <= from) {
                heads_loop[to] = true;
                stretch->loops_back = true;
            }
            if (to && (to <= from || !heads_loop[to])) {
                g_ptr_array_add(sources->pdata[to], stretch);
            }
        }
    }
    g_free(heads_loop);
    return sources;
}

static LLVMValueRef incoming_from(LLVMValueRef phi, const struct stretch *source)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        if (LLVMGetIncomingBlock(phi, i) == last_block(source)) {
            return LLVMGetIncomingValue(phi, i);
        }
    }
    return NULL;
}

struct board {
    unsigned *ready;
    GArray *touched; /* the results whose entry may not be 0 */
};

static void delay(struct board *board, unsigned result, unsigned cycles)
{
    if (result != RESULT_NONE) {
        board->ready[result] = MAX(board->ready[result], cycles);
        g_array_append_val(board->touched, result);
    }
}

static unsigned lag_of(const struct stretch *stretch, unsigned result)
{
    for (unsigned i = 0; i < stretch->lags->len; i++) {
        if (g_array_index(stretch->lags, struct lag, i).result == result) {
            return g_array_index(stretch->lags, struct lag, i).cycles;
        }
    }
    return 0;
}

static void inherit(const struct plan *plan, struct board *board, const struct stretch *stretch,
                    const struct stretch *source)
{
    for (unsigned i = 0; i < source->lags->len; i++) {
        const struct lag *lag = &g_array_index(source->lags, struct lag, i);
        delay(board, lag->result, lag->cycles);
    }
    /* After its loop, the parts of a split sum are added in pairs. */
    for (unsigned i = 0; source != stretch && i < source->entry_values->len; i++) {
        const struct entry_value *value = &g_array_index(source->entry_values, struct entry_value, i);
        if (value->split) {
            unsigned sum = result_of(plan, incoming_from(value->phi, source));
            unsigned levels = g_bit_storage(source->copies - 1);
            delay(board, sum, lag_of(source, sum) + levels * operation_rows[OPERATION_FLOAT].latency_cycles);
        }
    }
    for (unsigned i = 0; i < stretch->entry_values->len; i++) {
        const struct entry_value *value = &g_array_index(stretch->entry_values, struct entry_value, i);
        unsigned incoming = result_of(plan, incoming_from(value->phi, source));
        delay(board, value->result, source == stretch ? lag_of(source, incoming) : board->ready[incoming]);
    }
}

static void time_stretch(const struct plan *plan, struct board *board, struct stretch *stretch,
                         const GPtrArray *sources)
{
    for (unsigned i = 0; i < sources->len; i++) {
        inherit(plan, board, stretch, sources->pdata[i]);
    }
    pipeline_place(stretch, board->ready, plan->assembly);
    delay(board, RESULT_DIVIDER, 0);
    for (unsigned i = 0; i < stretch->steps->len; i++) {
        delay(board, g_array_index(stretch->steps, struct step, i).output, 0);
    }
    g_array_set_size(stretch->lags, 0);
    for (unsigned i = 0; i < board->touched->len; i++) {
        unsigned result = g_array_index(board->touched, unsigned, i);
        if (board->ready[result] > stretch->cycles) {
            struct lag lag = {result, board->ready[result] - stretch->cycles};
            g_array_append_val(stretch->lags, lag);
        }
        board->ready[result] = 0;
    }
    g_array_set_size(board->touched, 0);
}

struct plan *plan_function(const struct unit *unit, LLVMValueRef function)
{
    struct plan *plan = g_new0(struct plan, 1);
    plan->unit = unit;
    plan->function = function;
    plan->stretches = g_ptr_array_new_with_free_func(free_stretch);
    plan->needed = g_hash_table_new(NULL, NULL);
    plan->results = g_hash_table_new(NULL, NULL);
    plan->result_count = RESULT_FIRST_VALUE;
    find_needed(plan);
    find_stretches(plan);
    g_autoptr(GPtrArray) sources = find_sources(plan);
    for (unsigned i = 0; i < plan->stretches->len; i++) {
        struct stretch *stretch = plan->stretches->pdata[i];
        const GPtrArray *own = sources->pdata[i];
        if (!stretch->waits) {
            steps_describe(plan, stretch, own->len == 1 && own->pdata[0] == stretch);
        }
    }

    struct board board = {g_new0(unsigned, plan->result_count), g_array_new(FALSE, FALSE, sizeof(unsigned))};
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (unsigned i = 0; i < plan->stretches->len; i++) {
            time_stretch(plan, &board, plan->stretches->pdata[i], sources->pdata[i]);
        }
    }
    g_free(board.ready);
    g_array_unref(board.touched);
    return plan;
}

void plan_free(struct plan *plan)
{
    g_ptr_array_unref(plan->stretches);
    g_hash_table_unref(plan->needed);
    g_hash_table_unref(plan->results);
    g_free(plan);
}
