/* Instructions that move values between lanes. Kernels keep integers in lanes, so one that names its lane by
 * a number stays scalar. */
#include "compiler/isa/instructions/semantics.h"

static unsigned lane_count(const struct emitter *emitter)
{
    return LLVMGetVectorSize(shape_type(emitter, emitter->shape));
}

static LLVMValueRef lane_index(struct emitter *emitter, LLVMValueRef number)
{
    return LLVMBuildAnd(emitter->builder, number, ir_int64(emitter->context, lane_count(emitter) - 1), "");
}

/* Finds the 64-bit lane that holds a numbered lane, and the bit at which that starts. */
static bool locate(const struct emitter *emitter, LLVMValueRef index, int *view, LLVMValueRef *shift)
{
    if (!LLVMIsAConstantInt(index)) {
        return false;
    }
    int bit = (int)LLVMConstIntGetZExtValue(index) * (64 * emitter_lanes(emitter) / (int)lane_count(emitter));
    *view = bit / 64;
    *shift = ir_int64(emitter->context, bit % 64);
    return true;
}

LLVMValueRef emit_extract(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    const struct operand *vector = &emitter->instruction->sources[0];
    LLVMValueRef index = lane_index(emitter, emitter_source(emitter, 1, SHAPE_LONG));
    int view = 0;
    LLVMValueRef shift = NULL;
    if (vector->kind != OPERAND_REGISTER || !locate(emitter, index, &view, &shift)) {
        return LLVMBuildExtractElement(builder, emitter_source(emitter, 0, emitter->shape), index, "");
    }
    LLVMValueRef lane = registers_read(emitter->registers, builder, vector->number, view);
    return LLVMBuildTruncOrBitCast(builder, LLVMBuildLShr(builder, lane, shift, ""),
                                   shape_type(emitter, shape_of_lane(emitter->shape)), "");
}

LLVMValueRef emit_insert(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    const struct operand *vector = &emitter->instruction->sources[1];
    LLVMValueRef value = emitter_source(emitter, 0, shape_of_lane(emitter->shape));
    LLVMValueRef index = lane_index(emitter, emitter_source(emitter, 2, SHAPE_LONG));
    int view = 0;
    LLVMValueRef shift = NULL;
    bool in_place = vector->kind == OPERAND_REGISTER && vector->number == emitter->instruction->destination;
    if (!in_place || !locate(emitter, index, &view, &shift)) {
        return LLVMBuildInsertElement(builder, emitter_source(emitter, 1, emitter->shape), value, index, "");
    }
    if (emitter->shape == SHAPE_WORDS) {
        LLVMValueRef mask = LLVMBuildShl(builder, ir_int64(emitter->context, UINT32_MAX), shift, "");
        LLVMValueRef rest = registers_read(emitter->registers, builder, vector->number, view);
        rest = LLVMBuildAnd(builder, rest, LLVMBuildNot(builder, mask, ""), "");
        value = LLVMBuildShl(builder, LLVMBuildZExt(builder, value, LLVMTypeOf(rest), ""), shift, "");
        value = LLVMBuildOr(builder, rest, value, "");
    }
    registers_write(emitter->registers, builder, vector->number, view, value);
    return NULL;
}

LLVMValueRef emit_spread(struct emitter *emitter)
{
    LLVMValueRef value = emitter_source(emitter, 0, shape_of_lane(emitter->shape));
    return emitter_spread(emitter, value, shape_type(emitter, emitter->shape));
}

/* With a constant pattern, the optimiser makes one shuffle of this. */
LLVMValueRef emit_shuffle(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    unsigned lanes = lane_count(emitter);
    LLVMValueRef high = emitter_source(emitter, 0, emitter->shape);
    LLVMValueRef low = emitter_source(emitter, 1, emitter->shape);
    LLVMValueRef pattern = emitter_source(emitter, 2, SHAPE_LONG);
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(low));
    for (unsigned lane = 0; lane < lanes; lane++) {
        LLVMValueRef field =
            LLVMBuildLShr(builder, pattern, ir_int64(emitter->context, lane * lanes / 2), "");
        LLVMValueRef index = lane_index(emitter, field);
        LLVMValueRef value = LLVMBuildExtractElement(builder, lane < lanes / 2 ? low : high, index, "");
        result = LLVMBuildInsertElement(builder, result, value, ir_int64(emitter->context, lane), "");
    }
    return result;
}

/* Lane i of the result is lane `picks[i]` of two vectors laid end to end. */
static LLVMValueRef pick_lanes(struct emitter *emitter, LLVMValueRef low, LLVMValueRef high,
                               const LLVMValueRef *picks)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef count = ir_int64(emitter->context, lane_count(emitter));
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(low));
    for (unsigned lane = 0; lane < lane_count(emitter); lane++) {
        LLVMValueRef index = lane_index(emitter, picks[lane]);
        LLVMValueRef is_low = LLVMBuildIsNull(builder, LLVMBuildAnd(builder, picks[lane], count, ""), "");
        LLVMValueRef from_low = LLVMBuildExtractElement(builder, low, index, "");
        LLVMValueRef from_high = LLVMBuildExtractElement(builder, high, index, "");
        LLVMValueRef value = LLVMBuildSelect(builder, is_low, from_low, from_high, "");
        result = LLVMBuildInsertElement(builder, result, value, ir_int64(emitter->context, lane), "");
    }
    return result;
}

/* The pattern is a string of 5-bit fields, each of which picks any word of the two sources. */
LLVMValueRef emit_shuffle_pair(struct emitter *emitter)
{
    enum {
        FIELD_BITS = 5
    };
    LLVMValueRef pattern = emitter_source(emitter, 2, SHAPE_WHOLE);
    LLVMValueRef picks[2 * MOST_LANES] = {0};
    for (unsigned lane = 0; lane < lane_count(emitter); lane++) {
        LLVMValueRef shift = emitter_constant(emitter, SHAPE_WHOLE, (int64_t)lane * FIELD_BITS);
        LLVMValueRef field = LLVMBuildLShr(emitter->builder, pattern, shift, "");
        picks[lane] = LLVMBuildTrunc(emitter->builder, field, shape_type(emitter, SHAPE_LONG), "");
    }
    LLVMValueRef low = emitter_source(emitter, 0, SHAPE_WORDS);
    return pick_lanes(emitter, low, emitter_source(emitter, 1, SHAPE_WORDS), picks);
}

/* The vector that starts at an address within the second source, and goes on into the first. */
LLVMValueRef emit_window(struct emitter *emitter)
{
    LLVMValueRef address = emitter_source(emitter, 2, SHAPE_LONG);
    LLVMValueRef first =
        lane_index(emitter, LLVMBuildLShr(emitter->builder, address, ir_int64(emitter->context, 2), ""));
    LLVMValueRef picks[2 * MOST_LANES] = {0};
    for (unsigned lane = 0; lane < lane_count(emitter); lane++) {
        picks[lane] = LLVMBuildAdd(emitter->builder, first, ir_int64(emitter->context, lane), "");
    }
    LLVMValueRef low = emitter_source(emitter, 1, SHAPE_WORDS);
    return pick_lanes(emitter, low, emitter_source(emitter, 0, SHAPE_WORDS), picks);
}

/* Gives a bit for each lane that matches. */
LLVMValueRef emit_match(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef words = emitter_source(emitter, 0, SHAPE_WORDS);
    LLVMValueRef wanted = emitter_spread(emitter, emitter_source(emitter, 1, SHAPE_WORD), LLVMTypeOf(words));
    LLVMValueRef equal = LLVMBuildICmp(builder, LLVMIntEQ, words, wanted, "");
    LLVMValueRef bits = LLVMBuildBitCast(builder, equal, shape_type(emitter, SHAPE_BYTE), "");
    return LLVMBuildZExt(builder, bits, shape_type(emitter, SHAPE_LONG), "");
}
