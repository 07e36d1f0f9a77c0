/* Tells the loops that wait from those that work. */
#include "compiler/ir/marks.h"
#include "compiler/ir/slice.h"
#include "compiler/lower/effects.h"
#include "compiler/lower/shadows.h"
#include "compiler/lower/waits.h"

enum {
    WEIGHT_DOUBTFUL = 1, /* probably work, which must not be slowed */
    WEIGHT_SLOW = 16,    /* a turn is dear anyway */
    WEIGHT_LIKELY = 128,
};

/* Besides enum effect, what a value may depend on. */
enum {
    DEPENDS_ON_STATE = 1 << 16,     /* something that the loop carries from turn to turn */
    DEPENDS_ON_OWN_STORE = 1 << 17, /* memory that the loop seems to write itself */
    EFFECTS_OF_OTHERS = EFFECT_VOLATILE | EFFECT_STATUS | EFFECT_ATOMIC,
};

struct survey {
    const struct loop *loop;
    GHashTable *known;
    unsigned effects;
    bool stores_anywhere; /* it writes through a pointer, or in a callee */
    GPtrArray *stores;
    GPtrArray *exits; /* the conditions */
};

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

/* The instructions of the loop that go into a value, in this turn and, if `earlier`, in those before. */
static GPtrArray *slice_of(const struct loop *loop, LLVMValueRef value, bool earlier)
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

static bool is_changing_phi(const struct loop *loop, LLVMValueRef value)
{
    LLVMValueRef next = loop_next_value(loop, value);
    return next && next != value;
}

/* A phi that only holds what the last turn loaded is no state: `v = *p; while (v != 1) v = *p;` is a pure
 * wait. */
static bool is_state(const struct loop *loop, LLVMValueRef value)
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

static unsigned dependences_of(const struct survey *survey, LLVMValueRef value)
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

/* ---- Counted loops ---- */

static LLVMValueRef strip_resizing(LLVMValueRef value)
{
    while (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) || LLVMIsATruncInst(value)) {
        value = LLVMGetOperand(value, 0);
    }
    return value;
}

/* Goes from `x + a - b` to x, and counts the steps. */
static LLVMValueRef strip_steps(LLVMValueRef value, int *steps)
{
    for (;; value = LLVMGetOperand(value, 0)) {
        value = strip_resizing(value);
        LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
        if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMGetElementPtr) {
            ++*steps;
        } else if (opcode != LLVMBitCast && opcode != LLVMPtrToInt && opcode != LLVMIntToPtr) {
            return value;
        }
    }
}

/* Whether the value moves on in every turn, be it kept in a register or in a variable in memory. */
static bool is_counter(const struct survey *survey, LLVMValueRef value)
{
    int steps = 0;
    LLVMValueRef start = strip_steps(value, &steps);
    LLVMValueRef next = loop_next_value(survey->loop, start);
    if (next) {
        steps = 0;
        return strip_steps(next, &steps) == start && steps > 0;
    }
    for (unsigned i = 0; LLVMIsALoadInst(start) && i < survey->stores->len; i++) {
        LLVMValueRef store = survey->stores->pdata[i];
        LLVMValueRef address = ir_strip_casts(LLVMGetOperand(start, 0));
        steps = 0;
        LLVMValueRef old = strip_steps(LLVMGetOperand(store, 0), &steps);
        bool every_turn = LLVMGetInstructionParent(store) == survey->loop->latch ||
                          LLVMGetInstructionParent(store) == survey->loop->header;
        if (every_turn && steps > 0 && ir_strip_casts(LLVMGetOperand(store, 1)) == address &&
            LLVMIsALoadInst(old) && ir_strip_casts(LLVMGetOperand(old, 0)) == address) {
            return true;
        }
    }
    return false;
}

static bool is_count_test(const struct survey *survey, LLVMValueRef condition)
{
    return LLVMIsAICmpInst(condition) && (is_counter(survey, LLVMGetOperand(condition, 0)) ||
                                          is_counter(survey, LLVMGetOperand(condition, 1)));
}

/* ---- Spins ---- */

/* Next to one volatile load, the ordinary ones are addresses and bounds that the source lets us take as
 * fixed. */
static LLVMValueRef only_word(const struct survey *survey)
{
    unsigned sought = survey->effects & EFFECT_VOLATILE ? EFFECT_VOLATILE : EFFECT_READS;
    LLVMValueRef word = NULL;
    for (unsigned i = 0; i < survey->loop->blocks->len; i++) {
        IR_EACH_INSTRUCTION (instruction, survey->loop->blocks->pdata[i]) {
            if (!(effects_of(survey->known, instruction) & (sought | EFFECT_STATUS))) {
                continue;
            }
            if (word || !LLVMIsALoadInst(instruction)) {
                return NULL;
            }
            word = instruction;
        }
    }
    return word;
}

/* Whether a value can be had on the wait's edge, where only a loop without inner branches has run throughout.
 */
static bool is_at_hand(const struct loop *loop, const struct wait *wait, LLVMValueRef value)
{
    if (!loop_computes(loop, value)) {
        return true;
    }
    return LLVMGetInstructionParent(value) == loop->header ||
           (LLVMGetInstructionParent(value) == wait->from && loop->blocks->len <= 2);
}

static LLVMValueRef wanted_value(const struct survey *survey, const struct wait *wait)
{
    const struct loop *loop = survey->loop;
    LLVMValueRef test = survey->exits->len == 1 ? LLVMIsAICmpInst(survey->exits->pdata[0]) : NULL;
    LLVMTypeRef type = LLVMTypeOf(wait->word);
    if (!test || !loop_computes(loop, test) || LLVMGetTypeKind(type) != LLVMIntegerTypeKind ||
        (LLVMGetIntTypeWidth(type) != 32 && LLVMGetIntTypeWidth(type) != 64)) {
        return NULL;
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(test));
    if (!LLVMIsABranchInst(branch) || block_condition(LLVMGetInstructionParent(test)) != test ||
        LLVMGetICmpPredicate(test) !=
            (loop_has_block(loop, LLVMGetSuccessor(branch, 0)) ? LLVMIntNE : LLVMIntEQ)) {
        return NULL;
    }
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef loaded = strip_resizing(LLVMGetOperand(test, side));
        LLVMValueRef other = LLVMGetOperand(test, 1 - side);
        bool is_word = loaded == wait->word || (loop_next_value(loop, loaded) &&
                                                strip_resizing(loop_next_value(loop, loaded)) == wait->word);
        if (is_word && LLVMGetIntTypeWidth(LLVMTypeOf(other)) >= 32 && is_at_hand(loop, wait, other) &&
            !(dependences_of(survey, other) & EFFECT_VOLATILE)) {
            return other;
        }
    }
    return NULL;
}

/* Whether a value goes only into arithmetic, as a count of the turns does, and so cannot help to end the
 * loop. */
static bool is_tally(const struct loop *loop, LLVMValueRef value)
{
    g_auto(Slice) derived = slice_new();
    slice_add(&derived, value);
    for (unsigned i = 0; i < derived.values->len; i++) {
        IR_EACH_USE (use, derived.values->pdata[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            if (!loop_computes(loop, user) || shadows_is_store(user)) {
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

/* The call must come after the test and before the next load, or the runtime would be told of a wait that is
 * over. If the header tests what the last turn loaded, that is not the back edge. */
static bool choose_spin_edge(const struct survey *survey, struct wait *wait)
{
    const struct loop *loop = survey->loop;
    bool carries = false;
    for (LLVMValueRef phi = LLVMGetFirstInstruction(loop->header); LLVMIsAPHINode(phi);
         phi = LLVMGetNextInstruction(phi)) {
        if (is_tally(loop, phi)) {
            continue;
        }
        if (is_state(loop, phi)) {
            return false;
        }
        carries |= is_changing_phi(loop, phi);
    }
    if (!carries) {
        return true;
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(loop->header);
    if (survey->exits->len != 1 || !LLVMIsABranchInst(branch) || !loop_exits_at(loop, loop->header) ||
        loop->header == loop->latch) {
        return false;
    }
    wait->from = loop->header;
    wait->to = LLVMGetSuccessor(branch, loop_has_block(loop, LLVMGetSuccessor(branch, 0)) ? 0 : 1);
    return true;
}

static bool classify_spin(const struct survey *survey, struct wait *wait)
{
    if ((survey->effects & EFFECT_CHANGES) || survey->loop->side_entry || !choose_spin_edge(survey, wait)) {
        return false;
    }
    wait->spins = true;
    wait->certain = true;
    LLVMValueRef word = only_word(survey);
    if (!word) {
        return true;
    }
    /* A load in an inner loop reads many words. */
    g_autoptr(GPtrArray) slice = slice_of(survey->loop, LLVMGetOperand(word, 0), false);
    for (unsigned i = 0; i < slice->len; i++) {
        if (LLVMIsAPHINode(slice->pdata[i])) {
            return true;
        }
    }
    if (is_at_hand(survey->loop, wait, LLVMGetOperand(word, 0)) ||
        LLVMIsAConstant(ir_strip_casts(LLVMGetOperand(word, 0)))) {
        wait->word = word;
        wait->wanted = wanted_value(survey, wait);
    }
    return true;
}

/* ---- Everything else ---- */

static void classify_poll(const struct survey *survey, enum side side, struct wait *wait)
{
    bool counted = false;
    bool watches = false; /* one exit hangs on another agent alone */
    unsigned tested = 0;  /* by the exits that do not count */
    for (unsigned i = 0; i < survey->exits->len; i++) {
        if (is_count_test(survey, survey->exits->pdata[i])) {
            counted = true;
            continue;
        }
        unsigned dependences = dependences_of(survey, survey->exits->pdata[i]);
        tested |= dependences;
        watches |=
            (dependences & EFFECTS_OF_OTHERS) && !(dependences & (DEPENDS_ON_STATE | DEPENDS_ON_OWN_STORE));
    }
    bool tests_only_memory = (tested & EFFECT_READS) && !(tested & (DEPENDS_ON_STATE | DEPENDS_ON_OWN_STORE));
    if (counted) {
        /* It ends by itself, unless it is a wait with a time limit. */
        wait->weight = tested & EFFECT_STATUS ? WEIGHT_SLOW : watches ? WEIGHT_DOUBTFUL : 0;
    } else if (watches || (tests_only_memory && !survey->stores_anywhere)) {
        wait->weight = WEIGHT_LIKELY;
        wait->certain = true;
    } else if (survey->effects & (EFFECT_STATUS | EFFECT_ATOMIC | EFFECT_FENCE) || tested & EFFECT_CLOCK) {
        wait->weight = WEIGHT_SLOW;
    } else if (survey->effects & EFFECT_VOLATILE) {
        wait->weight = WEIGHT_DOUBTFUL;
    } else if (side == SIDE_SLAVE && (tests_only_memory || (tested & EFFECT_UNKNOWN))) {
        wait->weight = survey->effects & EFFECT_UNKNOWN ? WEIGHT_SLOW : WEIGHT_DOUBTFUL;
    }
}

static void mark_bare_loads(const struct survey *survey)
{
    for (unsigned i = 0; i < survey->exits->len; i++) {
        g_autoptr(GPtrArray) slice = slice_of(survey->loop, survey->exits->pdata[i], true);
        for (unsigned j = 0; j < slice->len; j++) {
            if (LLVMIsALoadInst(slice->pdata[j]) && !LLVMGetVolatile(slice->pdata[j])) {
                ir_mark(slice->pdata[j], BARE_WAIT_MARK);
            }
        }
    }
}

struct wait wait_classify(const struct loop *loop, enum side side, GHashTable *known)
{
    g_autoptr(GPtrArray) stores = g_ptr_array_new();
    g_autoptr(GPtrArray) exits = g_ptr_array_new();
    struct survey survey = {.loop = loop, .known = known, .stores = stores, .exits = exits};
    for (unsigned i = 0; i < loop->blocks->len; i++) {
        survey_block(&survey, loop->blocks->pdata[i]);
    }
    struct wait wait = {.from = loop->latch, .to = loop->header};
    if (!classify_spin(&survey, &wait)) {
        classify_poll(&survey, side, &wait);
    }
    if (wait.certain && !(survey.effects & EFFECTS_OF_OTHERS)) {
        mark_bare_loads(&survey);
    }
    return wait;
}
