/* Instructions that move values between lanes. Kernels keep integers in lanes, so one that names its lane by
 * a number stays scalar. */
#include "compiler/isa/instructions/semantics.h"

static unsigned lane_count(const struct emitter *emitter)
{
    return LLVMGetVectorSize(shape_type(emitter->context, emitter->shape));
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
    int bit = (int)LLVMConstIntGetZExtValue(index) * (256 / (int)lane_count(emitter));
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
                                   shape_type(emitter->context, shape_of_lane(emitter->shape)), "");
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
    return emitter_spread(emitter, value, shape_type(emitter->context, emitter->shape));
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

/* Gives a bit for each lane that matches. */
LLVMValueRef emit_match(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef words = emitter_source(emitter, 0, SHAPE_WORDS);
    LLVMValueRef wanted = emitter_spread(emitter, emitter_source(emitter, 1, SHAPE_WORD), LLVMTypeOf(words));
    LLVMValueRef equal = LLVMBuildICmp(builder, LLVMIntEQ, words, wanted, "");
    LLVMValueRef bits = LLVMBuildBitCast(builder, equal, shape_type(emitter->context, SHAPE_BYTE), "");
    return LLVMBuildZExt(builder, bits, shape_type(emitter->context, SHAPE_LONG), "");
}
