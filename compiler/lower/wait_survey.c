#include "compiler/lower/wait_survey.h"

#include "compiler/ir/slice.h"
#include "compiler/lower/effects.h"
#include "compiler/lower/shadows.h"

static bool is_named_object(LLVMValueRef base)
{
    return LLVMIsAGlobalVariable(base) || LLVMIsAAllocaInst(base);
}

static void survey_block(struct survey *survey, LLVMBasicBlockRef block)
{
    IR_EACH_INSTRUCTION (instruction, block) {
        unsigned effects = effects_of(survey->known, instruction);
        survey->effects |= effects;
        if (LLVMIsAStoreInst(instruction)) {
            g_ptr_array_add(survey->stores, instruction);
            survey->stores_anywhere |= !is_named_object(ir_base_object(LLVMGetOperand(instruction, 1)));
        } else {
            survey->stores_anywhere |= (effects & EFFECT_CHANGES) && !(effects & EFFECT_CLOCK);
        }
    }
    if (loop_exits_at(survey->loop, block) && block_condition(block)) {
        g_ptr_array_add(survey->exits, block_condition(block));
    }
}

struct survey survey_loop(const struct loop *loop, GHashTable *known)
{
    struct survey survey = {
        .loop = loop, .known = known, .stores = g_ptr_array_new(), .exits = g_ptr_array_new()};
    for (unsigned i = 0; i < loop->blocks->len; i++) {
        survey_block(&survey, loop->blocks->pdata[i]);
    }
    return survey;
}

void survey_release(struct survey *survey)
{
    g_ptr_array_unref(survey->stores);
    g_ptr_array_unref(survey->exits);
}

/* ---- What values depend on ---- */

static void follow(const struct loop *loop, const struct slice *slice, LLVMValueRef value)
{
    if (value && loop_computes(loop, value)) {
        slice_add(slice, value);
    }
}

/* A phi also depends on the branches that lead to it. The nearest ones are enough for `a && b` and for flags.
 */
static void follow_choice(const struct loop *loop, const struct slice *slice, LLVMBasicBlockRef block)
{
    if (!loop_has_block(loop, block)) {
        return;
    }
    follow(loop, slice, block_condition(block));
    g_autoptr(GPtrArray) predecessors = block_predecessors(block);
    if (predecessors->len == 1) {
        follow(loop, slice, block_condition(predecessors->pdata[0]));
    }
}

GPtrArray *slice_of(const struct loop *loop, LLVMValueRef value, bool earlier)
{
    g_auto(Slice) slice = slice_new();
    follow(loop, &slice, value);
    for (unsigned i = 0; i < slice.values->len; i++) {
        LLVMValueRef instruction = slice.values->pdata[i];
        LLVMValueRef next = loop_next_value(loop, instruction);
        if (next) {
            follow(loop, &slice, earlier ? next : NULL);
            continue;
        }
        for (int j = 0; j < LLVMGetNumOperands(instruction); j++) {
            follow(loop, &slice, LLVMGetOperand(instruction, j));
            if (LLVMIsAPHINode(instruction)) {
                follow_choice(loop, &slice, LLVMGetIncomingBlock(instruction, j));
            }
        }
    }
    return g_ptr_array_ref(slice.values);
}

bool is_changing_phi(const struct loop *loop, LLVMValueRef value)
{
    LLVMValueRef next = loop_next_value(loop, value);
    return next && next != value;
}

bool is_state(const struct loop *loop, LLVMValueRef value)
{
    if (!is_changing_phi(loop, value)) {
        return false;
    }
    g_autoptr(GPtrArray) slice = slice_of(loop, loop_next_value(loop, value), false);
    for (unsigned i = 0; i < slice->len; i++) {
        if (is_changing_phi(loop, slice->pdata[i])) {
            return true;
        }
    }
    return false;
}

static bool is_stored(const struct survey *survey, LLVMValueRef load)
{
    LLVMValueRef base = ir_base_object(LLVMGetOperand(load, 0));
    for (unsigned i = 0; i < survey->stores->len; i++) {
        if (ir_base_object(LLVMGetOperand(survey->stores->pdata[i], 1)) == base) {
            return true;
        }
    }
    return false;
}

unsigned dependences_of(const struct survey *survey, LLVMValueRef value)
{
    g_autoptr(GPtrArray) slice = slice_of(survey->loop, value, true);
    unsigned dependences = 0;
    for (unsigned i = 0; i < slice->len; i++) {
        LLVMValueRef instruction = slice->pdata[i];
        dependences |= effects_of(survey->known, instruction);
        if (!(dependences & DEPENDS_ON_STATE) && is_state(survey->loop, instruction)) {
            dependences |= DEPENDS_ON_STATE;
        }
        if (LLVMIsALoadInst(instruction) && is_stored(survey, instruction)) {
            dependences |= DEPENDS_ON_OWN_STORE;
        }
    }
    return dependences;
}

bool is_tally(const struct loop *loop, LLVMValueRef value, LLVMValueRef store)
{
    g_auto(Slice) derived = slice_new();
    slice_add(&derived, value);
    for (unsigned i = 0; i < derived.values->len; i++) {
        IR_EACH_USE (use, derived.values->pdata[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!loop_computes(loop, user) || user == store || shadows_is_store(user)) {
                continue;
            }
            if (!LLVMIsABinaryOperator(user) && !LLVMIsACastInst(user) && !LLVMIsAPHINode(user)) {
                return false;
            }
            slice_add(&derived, user);
        }
    }
    return true;
}
