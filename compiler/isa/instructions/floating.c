/* Floating-point instructions, on scalars and on lanes. */
#include "compiler/isa/instructions/semantics.h"

static LLVMValueRef call_unary(struct emitter *emitter, const char *intrinsic, LLVMValueRef value)
{
    return ir_call_intrinsic(emitter->builder, intrinsic, LLVMTypeOf(value), &value, 1);
}

static LLVMValueRef constant(struct emitter *emitter, double value)
{
    LLVMValueRef lane = LLVMConstReal(shape_type(emitter, shape_of_lane(emitter->shape)), value);
    return emitter_spread(emitter, lane, shape_type(emitter, emitter->shape));
}

LLVMValueRef emit_fused(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef terms[3];
    for (int i = 0; i < 3; i++) {
        terms[i] = emitter_source(emitter, i, emitter->shape);
    }
    terms[0] = emitter->variant & NEGATE_PRODUCT ? LLVMBuildFNeg(builder, terms[0], "") : terms[0];
    terms[2] = emitter->variant & NEGATE_ADDEND ? LLVMBuildFNeg(builder, terms[2], "") : terms[2];
    if (emitter->unit->fused) {
        return ir_call_intrinsic(builder, "llvm.fma", LLVMTypeOf(terms[0]), terms, 3);
    }
    return LLVMBuildFAdd(builder, LLVMBuildFMul(builder, terms[0], terms[1], ""), terms[2], "");
}

LLVMValueRef emit_root(struct emitter *emitter)
{
    return call_unary(emitter, "llvm.sqrt", emitter_source(emitter, 0, emitter->shape));
}

/* The machine gives an estimate, which programs refine. */
LLVMValueRef emit_inverse_root(struct emitter *emitter)
{
    return LLVMBuildFDiv(emitter->builder, constant(emitter, 1.0), emit_root(emitter), "");
}

LLVMValueRef emit_absolute(struct emitter *emitter)
{
    return call_unary(emitter, "llvm.fabs", emitter_source(emitter, 0, emitter->shape));
}

LLVMValueRef emit_negate(struct emitter *emitter)
{
    return LLVMBuildFNeg(emitter->builder, emitter_source(emitter, 0, emitter->shape), "");
}

LLVMValueRef emit_copy_sign(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    if (emitter->variant != COPY_EXPONENT) {
        LLVMValueRef sign = emitter_source(emitter, 0, emitter->shape);
        sign = emitter->variant == COPY_NEGATED ? LLVMBuildFNeg(builder, sign, "") : sign;
        LLVMValueRef operands[] = {emitter_source(emitter, 1, emitter->shape), sign};
        return ir_call_intrinsic(builder, "llvm.copysign", LLVMTypeOf(sign), operands, 2);
    }
    enum shape shape = shape_of_bits(emitter->shape);
    LLVMValueRef fraction = emitter_constant(emitter, shape, (INT64_C(1) << 52) - 1);
    LLVMValueRef rest = LLVMBuildNot(builder, fraction, "");
    rest = LLVMBuildAnd(builder, emitter_source(emitter, 0, shape), rest, "");
    fraction = LLVMBuildAnd(builder, emitter_source(emitter, 1, shape), fraction, "");
    return LLVMBuildOr(builder, rest, fraction, "");
}

static LLVMValueRef compare(struct emitter *emitter, double when_true)
{
    LLVMValueRef a = emitter_source(emitter, 0, emitter->shape);
    LLVMValueRef b = emitter_source(emitter, 1, emitter->shape);
    LLVMValueRef holds = LLVMBuildFCmp(emitter->builder, emitter->variant, a, b, "");
    return LLVMBuildSelect(emitter->builder, holds, constant(emitter, when_true),
                           LLVMConstNull(LLVMTypeOf(a)), "");
}

LLVMValueRef emit_compare_float(struct emitter *emitter)
{
    return compare(emitter, 2.0);
}

LLVMValueRef emit_compare_lanes(struct emitter *emitter)
{
    return compare(emitter, 1.0);
}

LLVMValueRef emit_to_float(struct emitter *emitter)
{
    LLVMValueRef value = emitter_source(emitter, 0, SHAPE_LONG);
    return LLVMBuildSIToFP(emitter->builder, value, shape_type(emitter, emitter->shape), "");
}

static LLVMValueRef round_to_integer(struct emitter *emitter, LLVMValueRef value, enum rounding rounding)
{
    static const char *const intrinsics[] = {
        [ROUND_DOWN] = "llvm.floor", [ROUND_NEAREST] = "llvm.rint", [ROUND_UP] = "llvm.ceil"};
    return rounding == ROUND_TO_ZERO ? value : call_unary(emitter, intrinsics[rounding], value);
}

LLVMValueRef emit_to_long(struct emitter *emitter)
{
    /* The modes from 4 up are Alpha's four, in its order. The others are taken as the default. */
    enum {
        FIRST_MODE = 4
    };
    LLVMBuilderRef builder = emitter->builder;
    LLVMValueRef value = emitter_source(emitter, 0, SHAPE_DOUBLE);
    bool told = emitter->variant == ROUND_AS_TOLD;
    LLVMValueRef rounded = round_to_integer(emitter, value, told ? ROUND_NEAREST : emitter->variant);
    for (int rounding = 0; told && rounding < ROUND_AS_TOLD; rounding++) {
        LLVMValueRef mode = ir_int64(emitter->context, FIRST_MODE + rounding);
        LLVMValueRef chosen =
            LLVMBuildICmp(builder, LLVMIntEQ, emitter_source(emitter, 1, SHAPE_LONG), mode, "");
        rounded = LLVMBuildSelect(builder, chosen, round_to_integer(emitter, value, rounding), rounded, "");
    }
    LLVMValueRef result = LLVMBuildFPToSI(builder, rounded, LLVMInt64TypeInContext(emitter->context), "");
    return LLVMBuildFreeze(builder, result, "");
}
