/* Turns a stretch of IR into steps with their dependences. A small loop is unrolled on paper, as sw5cc would
 * unroll it, so that its iterations overlap. */
#include "compiler/observe/costs.h"

#include <string.h>

struct describer {
    struct plan *plan;
    struct stretch *stretch;
    GHashTable *inductions; /* in a loop: the values that grow by the same amount in each iteration */
    GHashTable *stored;     /* from an address to the result of the last store there */
    unsigned copy;
};

unsigned result_of(const struct plan *plan, LLVMValueRef value)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(plan->results, value));
}

static unsigned bind_result(struct plan *plan, LLVMValueRef value, unsigned result)
{
    g_hash_table_insert(plan->results, value, GUINT_TO_POINTER(result));
    return result;
}

static void add_input(struct step *step, unsigned result)
{
    for (int i = 0; result != RESULT_NONE && i < STEP_INPUTS; i++) {
        if (step->inputs[i] == RESULT_NONE || step->inputs[i] == result) {
            step->inputs[i] = result;
            return;
        }
    }
}

static unsigned constant_operand(LLVMValueRef mark, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(mark, index);
    return LLVMIsAConstantInt(operand) ? (unsigned)LLVMConstIntGetZExtValue(operand) : 0;
}

static void describe_mark(struct stretch *stretch, LLVMValueRef mark)
{
    struct step step = {.operation = constant_operand(mark, 0) % OPERATION_COUNT, .instruction = mark};
    for (unsigned read = constant_operand(mark, 1); read; read &= read - 1) {
        add_input(&step, RESULT_REGISTERS + __builtin_ctz(read));
    }
    unsigned written = constant_operand(mark, 2);
    step.output = written ? RESULT_REGISTERS + __builtin_ctz(written) : RESULT_NONE;
    step.last = step.operation == OPERATION_BRANCH;
    step.event = step.last || step.operation == OPERATION_PUT || step.operation == OPERATION_GET ||
                 step.operation == OPERATION_LOAD_PUT || step.operation == OPERATION_CONTROL;
    g_array_append_val(stretch->steps, step);
}

static void add_operands(const struct plan *plan, struct step *step, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        add_input(step, result_of(plan, LLVMGetOperand(instruction, i)));
    }
}

/* The copies of a loop share one counter, one test, and one pointer for each array. */
static bool is_shared_by_copies(const struct describer *describer, LLVMValueRef instruction)
{
    return describer->inductions &&
           (g_hash_table_contains(describer->inductions, instruction) || LLVMIsATerminatorInst(instruction));
}

static void describe_instruction(struct describer *describer, LLVMValueRef instruction)
{
    struct plan *plan = describer->plan;
    struct step step;
    if (!classify(instruction, &step)) {
        unsigned latest = RESULT_NONE;
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            latest = MAX(latest, result_of(plan, LLVMGetOperand(instruction, i)));
        }
        bind_result(plan, instruction, latest);
        return;
    }
    if (is_shared_by_copies(describer, instruction)) {
        bool bumps = LLVMIsAGetElementPtrInst(instruction) || LLVMIsAICmpInst(instruction);
        if (describer->copy + 1 < describer->stretch->copies || !(bumps || step.last)) {
            return;
        }
        if (bumps) {
            g_array_append_val(describer->stretch->steps, step);
            return;
        }
    }
    add_operands(plan, &step, instruction);
    if (fused_product(instruction)) {
        add_operands(plan, &step, fused_product(instruction));
    }
    step.output = bind_result(plan, instruction, plan->result_count++);
    if (LLVMIsAStoreInst(instruction)) {
        LLVMValueRef address = without_casts(LLVMGetOperand(instruction, 1));
        g_hash_table_insert(describer->stored, address, GUINT_TO_POINTER(step.output));
    } else if (LLVMIsALoadInst(instruction)) {
        LLVMValueRef address = without_casts(LLVMGetOperand(instruction, 0));
        add_input(&step, GPOINTER_TO_UINT(g_hash_table_lookup(describer->stored, address)));
    }
    g_array_append_val(describer->stretch->steps, step);
}

GPtrArray *stretch_work(const struct plan *plan, const struct stretch *stretch)
{
    GPtrArray *work = g_ptr_array_new();
    for (unsigned i = 0; i < stretch->blocks->len; i++) {
        IR_EACH_INSTRUCTION (instruction, stretch->blocks->pdata[i]) {
            if (g_hash_table_contains(plan->needed, instruction)) {
                g_ptr_array_add(work, instruction);
            }
        }
    }
    return work;
}

static bool is_inside(const struct stretch *stretch, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) &&
           g_ptr_array_find(stretch->blocks, LLVMGetInstructionParent(value), NULL);
}

static LLVMValueRef carried_value(const struct stretch *stretch, LLVMValueRef phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        if (g_ptr_array_find(stretch->blocks, LLVMGetIncomingBlock(phi, i), NULL)) {
            return LLVMGetIncomingValue(phi, i);
        }
    }
    return phi;
}

static bool is_linear(const struct describer *describer, LLVMValueRef instruction, LLVMValueRef assumed)
{
    static const LLVMOpcode linear[] = {LLVMAdd,  LLVMSub,     LLVMMul,          LLVMShl,
                                        LLVMOr,   LLVMSExt,    LLVMZExt,         LLVMTrunc,
                                        LLVMICmp, LLVMBitCast, LLVMGetElementPtr};
    bool listed = false;
    for (size_t i = 0; i < G_N_ELEMENTS(linear); i++) {
        listed |= LLVMGetInstructionOpcode(instruction) == linear[i];
    }
    for (int i = 0; listed && i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        listed = operand == assumed || !is_inside(describer->stretch, operand) ||
                 g_hash_table_contains(describer->inductions, operand);
    }
    return listed && LLVMGetTypeKind(LLVMTypeOf(instruction)) != LLVMVectorTypeKind;
}

static void find_inductions(struct describer *describer, const GPtrArray *work)
{
    describer->inductions = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < work->len; i++) {
        LLVMValueRef instruction = work->pdata[i];
        bool grows;
        if (LLVMIsAPHINode(instruction)) {
            LLVMValueRef next = carried_value(describer->stretch, instruction);
            grows = is_inside(describer->stretch, next) &&
                    (LLVMGetInstructionOpcode(next) == LLVMAdd || LLVMIsAGetElementPtrInst(next)) &&
                    is_linear(describer, next, instruction);
        } else {
            grows = is_linear(describer, instruction, NULL);
        }
        if (grows) {
            g_hash_table_add(describer->inductions, instruction);
        }
    }
}

static unsigned count_copies(const struct describer *describer, const GPtrArray *work)
{
    unsigned operations = 0;
    for (unsigned i = 0; i < work->len; i++) {
        struct step step;
        if (LLVMIsATerminatorInst(work->pdata[i])) {
            LLVMValueRef test = LLVMGetOperand(work->pdata[i], 0);
            if (!g_hash_table_contains(describer->inductions, test)) {
                return 1; /* nobody knows how often it runs */
            }
        } else if (classify(work->pdata[i], &step)) {
            if (step.ordered) {
                return 1;
            }
            operations++;
        }
    }
    unsigned copies = UNROLL_TIMES;
    while (copies > 1 && copies * operations > UNROLL_OPERATIONS) {
        copies /= 2;
    }
    return copies;
}

/* Whether the loop only adds to this value. */
static bool is_sum(const struct stretch *stretch, LLVMValueRef phi)
{
    LLVMValueRef next = carried_value(stretch, phi);
    LLVMUseRef use = LLVMGetFirstUse(phi);
    if (!use || LLVMGetNextUse(use) || LLVMGetUser(use) != next) {
        return false;
    }
    return LLVMGetInstructionOpcode(next) == LLVMFAdd ||
           (g_str_has_prefix(ir_callee_name(next), "llvm.fmuladd") && LLVMGetOperand(next, 2) == phi);
}

static void begin_next_copy(struct describer *describer)
{
    const GArray *values = describer->stretch->entry_values;
    unsigned *results = g_new(unsigned, values->len + 1);
    for (unsigned i = 0; i < values->len; i++) {
        const struct entry_value *value = &g_array_index(values, struct entry_value, i);
        LLVMValueRef next = carried_value(describer->stretch, value->phi);
        results[i] = value->split ? value->result : result_of(describer->plan, next);
    }
    for (unsigned i = 0; i < values->len; i++) {
        bind_result(describer->plan, g_array_index(values, struct entry_value, i).phi, results[i]);
    }
    g_free(results);
    GHashTableIter iterator;
    gpointer address;
    g_hash_table_iter_init(&iterator, describer->stored);
    while (g_hash_table_iter_next(&iterator, &address, NULL)) {
        if (is_inside(describer->stretch, address)) {
            g_hash_table_iter_remove(&iterator);
        }
    }
}

static void describe_compiled(struct plan *plan, struct stretch *stretch, const GPtrArray *work,
                              bool self_loop)
{
    struct describer describer = {.plan = plan, .stretch = stretch, .stored = g_hash_table_new(NULL, NULL)};
    if (self_loop && plan->unit->optimisation >= 2) {
        find_inductions(&describer, work);
        stretch->copies = count_copies(&describer, work);
    }
    bool splits_sums = stretch->copies > 1 && plan->unit->optimisation >= 3;
    for (; describer.copy < stretch->copies; describer.copy++) {
        if (describer.copy) {
            begin_next_copy(&describer);
        }
        for (unsigned i = 0; i < work->len; i++) {
            LLVMValueRef instruction = work->pdata[i];
            if (!LLVMIsAPHINode(instruction)) {
                describe_instruction(&describer, instruction);
            } else if (!describer.copy) {
                struct entry_value value = {instruction, bind_result(plan, instruction, plan->result_count++),
                                            splits_sums && is_sum(stretch, instruction)};
                g_array_append_val(stretch->entry_values, value);
            }
        }
    }
    g_clear_pointer(&describer.inductions, g_hash_table_unref);
    g_hash_table_unref(describer.stored);
}

void steps_describe(struct plan *plan, struct stretch *stretch, bool self_loop)
{
    g_autoptr(GPtrArray) work = stretch_work(plan, stretch);
    if (!plan->assembly) {
        describe_compiled(plan, stretch, work, self_loop);
        return;
    }
    for (unsigned i = 0; i < work->len; i++) {
        if (strcmp(ir_callee_name(work->pdata[i]), INSTRUCTION_MARK) == 0) {
            describe_mark(stretch, work->pdata[i]);
        }
    }
}
