/* Integer arithmetic, logic and tests, on scalars and on lanes. */
#include "compiler/isa/instructions/semantics.h"

static LLVMValueRef source(struct emitter *emitter, int index)
{
    return emitter_source(emitter, index, emitter->shape);
}

LLVMValueRef emit_move(struct emitter *emitter)
{
    return source(emitter, 0);
}

LLVMValueRef emit_binary(struct emitter *emitter)
{
    LLVMValueRef a = source(emitter, 0);
    return LLVMBuildBinOp(emitter->builder, emitter->variant, a, source(emitter, 1), "");
}

LLVMValueRef emit_subtract_from(struct emitter *emitter)
{
    LLVMValueRef minuend = emitter_constant(emitter, emitter->shape, emitter->variant);
    return LLVMBuildSub(emitter->builder, minuend, source(emitter, 0), "");
}

LLVMValueRef emit_scaled(struct emitter *emitter)
{
    LLVMValueRef factor = emitter_constant(emitter, emitter->shape, ABS(emitter->variant));
    LLVMValueRef scaled = LLVMBuildMul(emitter->builder, source(emitter, 0), factor, "");
    LLVMOpcode combine = emitter->variant < 0 ? LLVMSub : LLVMAdd;
    return LLVMBuildBinOp(emitter->builder, combine, scaled, source(emitter, 1), "");
}

LLVMValueRef emit_saturating(struct emitter *emitter)
{
    LLVMValueRef operands[] = {source(emitter, 0), source(emitter, 1)};
    const char *name = emitter->variant == LLVMAdd ? "llvm.sadd.sat" : "llvm.ssub.sat";
    return ir_call_intrinsic(emitter->builder, name, LLVMTypeOf(operands[0]), operands, 2);
}

/* umulh keeps the high half of 64 by 64 bits, and umulqa all of 128 by 128. */
LLVMValueRef emit_wide_product(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    unsigned bits = emitter->shape == SHAPE_WHOLE ? 128 : 64;
    LLVMTypeRef half = LLVMIntTypeInContext(emitter->context, bits);
    LLVMTypeRef full = LLVMIntTypeInContext(emitter->context, 2 * bits);
    LLVMValueRef factors[2];
    for (int i = 0; i < 2; i++) {
        factors[i] =
            LLVMBuildZExt(builder, LLVMBuildTruncOrBitCast(builder, source(emitter, i), half, ""), full, "");
    }
    LLVMValueRef product = LLVMBuildMul(builder, factors[0], factors[1], "");
    if (emitter->shape == SHAPE_WHOLE) {
        return product;
    }
    return LLVMBuildTrunc(builder, LLVMBuildLShr(builder, product, LLVMConstInt(full, bits, false), ""), half,
                          "");
}

LLVMValueRef emit_carry(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMTypeRef exact = LLVMIntTypeInContext(emitter->context, 320);
    LLVMTypeRef word = shape_type(emitter, SHAPE_WORD);
    LLVMValueRef hidden = ir_runtime_variable(emitter->module, "swemu_carry", sizeof(int32_t), true);
    LLVMValueRef old = LLVMBuildSExt(builder, ir_load(builder, word, hidden, sizeof(int32_t)), exact, "");
    LLVMValueRef a =
        LLVMBuildIntCast2(builder, source(emitter, 0), exact, emitter->variant & CARRY_SIGNED, "");
    LLVMValueRef b =
        LLVMBuildIntCast2(builder, source(emitter, 1), exact, emitter->variant & CARRY_SIGNED, "");
    LLVMValueRef sum =
        LLVMBuildBinOp(builder, emitter->variant & CARRY_SUBTRACT ? LLVMSub : LLVMAdd, a, b, "");
    if (emitter->variant & CARRY_TAKE) {
        sum = LLVMBuildAdd(builder, sum, old, "");
    }
    LLVMValueRef carry = LLVMBuildAShr(builder, sum, LLVMConstInt(exact, 256, false), "");
    if (!(emitter->variant & CARRY_TAKE)) {
        carry = LLVMBuildAdd(builder, carry, old, "");
    }
    carry = LLVMBuildTrunc(builder, carry, shape_type(emitter, SHAPE_BYTE), "");
    ir_store(builder, LLVMBuildSExt(builder, carry, word, ""), hidden, sizeof(int32_t));
    return LLVMBuildTrunc(builder, sum, shape_type(emitter, SHAPE_WHOLE), "");
}

/* Bit by bit, `when_set` where the selector has a 1 and `when_clear` elsewhere. */
static LLVMValueRef choose_bits(LLVMBuilderRef builder, LLVMValueRef selector, LLVMValueRef when_set,
                                LLVMValueRef when_clear)
{
    LLVMValueRef difference = LLVMBuildXor(builder, when_set, when_clear, "");
    return LLVMBuildXor(builder, when_clear, LLVMBuildAnd(builder, selector, difference, ""), "");
}

/* Applies a truth table, in whose index the first source is the highest bit. */
static LLVMValueRef look_up(struct emitter *emitter, LLVMValueRef table, int sources)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMTypeRef type = shape_type(emitter, emitter->shape);
    LLVMValueRef rows[1 << MAX_SOURCES] = {0};
    for (int i = 0; i < 1 << sources; i++) {
        LLVMValueRef bit = LLVMBuildLShr(builder, table, ir_int64(emitter->context, i), "");
        bit = LLVMBuildTrunc(builder, bit, LLVMInt1TypeInContext(emitter->context), "");
        bit = LLVMBuildSExt(builder, bit, shape_type(emitter, shape_of_lane(emitter->shape)), "");
        rows[i] = emitter_spread(emitter, bit, type);
    }
    while (sources-- > 0) {
        LLVMValueRef selector = source(emitter, sources);
        for (int i = 0; i < 1 << sources; i++) {
            rows[i] = choose_bits(builder, selector, rows[2 * i + 1], rows[2 * i]);
        }
    }
    return rows[0];
}

LLVMValueRef emit_logic(struct emitter *emitter)
{
    static const struct {
        LLVMOpcode opcode;
        bool inverts_second;
    } usual[16] = {
        [TRUTH_AND] = {LLVMAnd, false},  [TRUTH_AND_NOT] = {LLVMAnd, true}, [TRUTH_OR] = {LLVMOr, false},
        [TRUTH_OR_NOT] = {LLVMOr, true}, [TRUTH_XOR] = {LLVMXor, false},    [TRUTH_SAME] = {LLVMXor, true},
    };
    int table = emitter->variant == TRUTH_IN_NAME ? emitter->instruction->suffix : emitter->variant;
    if (!usual[table].opcode) {
        return look_up(emitter, ir_int64(emitter->context, table), 2);
    }
    LLVMValueRef a = source(emitter, 0);
    LLVMValueRef b = source(emitter, 1);
    b = usual[table].inverts_second ? LLVMBuildNot(emitter->builder, b, "") : b;
    return LLVMBuildBinOp(emitter->builder, usual[table].opcode, a, b, "");
}

LLVMValueRef emit_logic3(struct emitter *emitter)
{
    LLVMValueRef table = ir_int64(emitter->context, emitter->instruction->suffix);
    if (emitter->variant == TRUTH_IN_CSR) {
        LLVMValueRef number = ir_int32(emitter->context, TRUTH_CSR_FIRST + emitter->instruction->suffix);
        table = ir_call_hook(emitter->builder, "swemu_read_csr", "li", &number);
    }
    return look_up(emitter, table, 3);
}

/* The second source, reduced to less than a lane's width, in every lane. */
static LLVMValueRef shift_count(struct emitter *emitter)
{
    LLVMTypeRef lane = shape_type(emitter, shape_of_lane(emitter->shape));
    LLVMValueRef mask = ir_int64(emitter->context, LLVMGetIntTypeWidth(lane) - 1);
    LLVMValueRef count = LLVMBuildAnd(emitter->builder, emitter_source(emitter, 1, SHAPE_LONG), mask, "");
    count = LLVMBuildIntCast2(emitter->builder, count, lane, false, "");
    return emitter_spread(emitter, count, shape_type(emitter, emitter->shape));
}

LLVMValueRef emit_shift(struct emitter *emitter)
{
    LLVMValueRef value = source(emitter, 0);
    return LLVMBuildBinOp(emitter->builder, emitter->variant, value, shift_count(emitter), "");
}

LLVMValueRef emit_shift_each(struct emitter *emitter)
{
    LLVMValueRef value = source(emitter, 0);
    LLVMValueRef mask = emitter_constant(emitter, emitter->shape, 31);
    LLVMValueRef counts = LLVMBuildAnd(emitter->builder, source(emitter, 1), mask, "");
    return LLVMBuildBinOp(emitter->builder, emitter->variant, value, counts, "");
}

static LLVMValueRef rotate(struct emitter *emitter, LLVMValueRef counts)
{
    LLVMValueRef value = source(emitter, 0);
    LLVMValueRef operands[] = {value, value, counts};
    return ir_call_intrinsic(emitter->builder, "llvm.fshl", LLVMTypeOf(value), operands, 3);
}

LLVMValueRef emit_rotate(struct emitter *emitter)
{
    return rotate(emitter, shift_count(emitter));
}

LLVMValueRef emit_rotate_each(struct emitter *emitter)
{
    return rotate(emitter, source(emitter, 1));
}

LLVMValueRef emit_zap(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMContextRef context = emitter->context;
    LLVMValueRef chosen = source(emitter, 1);
    LLVMValueRef mask = ir_int64(context, 0);
    for (int byte = 0; byte < 8; byte++) {
        LLVMValueRef bit = LLVMBuildAnd(builder, chosen, ir_int64(context, 1 << byte), "");
        LLVMValueRef ones = ir_int64(context, (int64_t)(UINT64_C(0xff) << 7 * byte));
        mask = LLVMBuildOr(builder, mask, LLVMBuildMul(builder, bit, ones, ""), "");
    }
    mask = emitter->variant ? mask : LLVMBuildNot(builder, mask, "");
    return LLVMBuildAnd(builder, source(emitter, 0), mask, "");
}

LLVMValueRef emit_count(struct emitter *emitter)
{
    static const char *const names[] = {
        [COUNT_ONES] = "llvm.ctpop", [COUNT_LEADING] = "llvm.ctlz", [COUNT_TRAILING] = "llvm.cttz"};
    LLVMValueRef operands[] = {source(emitter, 0), LLVMConstNull(LLVMInt1TypeInContext(emitter->context))};
    LLVMValueRef count = ir_call_intrinsic(emitter->builder, names[emitter->variant], LLVMTypeOf(operands[0]),
                                           operands, emitter->variant == COUNT_ONES ? 1 : 2);
    return LLVMBuildTruncOrBitCast(emitter->builder, count, LLVMInt64TypeInContext(emitter->context), "");
}

LLVMValueRef emit_compare(struct emitter *emitter)
{
    LLVMValueRef a = source(emitter, 0);
    LLVMValueRef holds = LLVMBuildICmp(emitter->builder, emitter->variant, a, source(emitter, 1), "");
    return LLVMBuildZExt(emitter->builder, holds, LLVMTypeOf(a), "");
}

/* A float is tested by its bits, as on Alpha: programs select on integer differences, which may be NaNs. */
LLVMValueRef emit_test(struct emitter *emitter)
{
    LLVMBuilderRef builder = emitter->builder;
    enum shape shape = shape_of_bits(emitter->shape);
    bool floating = shape != emitter->shape;
    LLVMValueRef value = emitter_source(emitter, 0, shape);
    LLVMValueRef bound = emitter_constant(emitter, shape, 0);
    LLVMIntPredicate predicates[] = {LLVMIntEQ, LLVMIntNE};
    switch (emitter->variant & ~1) {
    case IF_EQ:
        value = floating ? LLVMBuildShl(builder, value, emitter_constant(emitter, shape, 1), "") : value;
        break;
    case IF_LT:
        bound = floating ? emitter_constant(emitter, shape, INT64_MIN) : bound;
        predicates[0] = floating ? LLVMIntUGT : LLVMIntSLT;
        predicates[1] = floating ? LLVMIntULE : LLVMIntSGE;
        break;
    case IF_LE:
        predicates[0] = LLVMIntSLE;
        predicates[1] = LLVMIntSGT;
        break;
    default:
        value = LLVMBuildAnd(builder, value, emitter_constant(emitter, shape, 1), "");
    }
    return LLVMBuildICmp(builder, predicates[emitter->variant & 1], value, bound, "");
}

LLVMValueRef emit_select(struct emitter *emitter)
{
    LLVMValueRef holds = emit_test(emitter);
    LLVMValueRef chosen = source(emitter, 1);
    return LLVMBuildSelect(emitter->builder, holds, chosen, source(emitter, 2), "");
}
