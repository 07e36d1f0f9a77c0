/* What the instructions do. Each function writes the IR of the emitter's current instruction, for the rows of
 * the table that name it; the comments say what a row's variant is. */
#ifndef SWEMU_COMPILER_ISA_INSTRUCTIONS_SEMANTICS_H
#define SWEMU_COMPILER_ISA_INSTRUCTIONS_SEMANTICS_H

#include "compiler/isa/emitter.h"

/* ---- integer.c ---- */

/* Bit 2a + b is the result for the bits a and b. */
enum truth {
    TRUTH_AND = 8,
    TRUTH_OR = 14,
    TRUTH_XOR = 6,
    TRUTH_AND_NOT = 4,
    TRUTH_OR_NOT = 13,
    TRUTH_SAME = 9
};
enum {
    TRUTH_IN_NAME = -1,
    TRUTH_IN_CSR = -2
};
enum {
    TRUTH_CSR_FIRST = 0x80,
    TRUTH_CSR_COUNT = 4
};
enum condition {
    IF_EQ,
    IF_NE,
    IF_LT,
    IF_GE,
    IF_LE,
    IF_GT,
    IF_LBC,
    IF_LBS
}; /* an odd one negates its pair */
enum counting {
    COUNT_ONES,
    COUNT_LEADING,
    COUNT_TRAILING
};
enum {
    CARRY_SUBTRACT = 1,
    CARRY_SIGNED = 2,
    CARRY_TAKE = 4
};

LLVMValueRef emit_move(struct emitter *emitter);
LLVMValueRef emit_binary(struct emitter *emitter);        /* an LLVMOpcode, of integers or floats */
LLVMValueRef emit_subtract_from(struct emitter *emitter); /* the number */
LLVMValueRef emit_scaled(struct emitter *emitter);        /* the factor, negative to subtract */
LLVMValueRef emit_saturating(struct emitter *emitter);    /* LLVMAdd or LLVMSub */
LLVMValueRef emit_wide_product(struct emitter *emitter);
LLVMValueRef emit_carry(struct emitter *emitter);  /* CARRY_ flags */
LLVMValueRef emit_logic(struct emitter *emitter);  /* a truth table */
LLVMValueRef emit_logic3(struct emitter *emitter); /* where its truth table is */
LLVMValueRef emit_shift(struct emitter *emitter);  /* an LLVMOpcode */
LLVMValueRef emit_rotate(struct emitter *emitter);
LLVMValueRef emit_shift_each(struct emitter *emitter); /* an LLVMOpcode; each lane has its own count */
LLVMValueRef emit_rotate_each(struct emitter *emitter);
LLVMValueRef emit_zap(struct emitter *emitter);     /* whether the chosen bytes are kept */
LLVMValueRef emit_count(struct emitter *emitter);   /* what to count */
LLVMValueRef emit_compare(struct emitter *emitter); /* an LLVMIntPredicate */
LLVMValueRef emit_test(struct emitter *emitter);    /* a condition; gives a boolean */
LLVMValueRef emit_select(struct emitter *emitter);  /* a condition */

/* ---- floating.c ---- */

enum {
    NEGATE_PRODUCT = 1,
    NEGATE_ADDEND = 2,
    NEGATE_BOTH = 3
};
enum copied {
    COPY_SIGN,
    COPY_NEGATED,
    COPY_EXPONENT
};
enum rounding {
    ROUND_TO_ZERO,
    ROUND_DOWN,
    ROUND_NEAREST,
    ROUND_UP,
    ROUND_AS_TOLD
};

LLVMValueRef emit_fused(struct emitter *emitter); /* NEGATE_ flags */
LLVMValueRef emit_root(struct emitter *emitter);
LLVMValueRef emit_inverse_root(struct emitter *emitter);
LLVMValueRef emit_absolute(struct emitter *emitter);
LLVMValueRef emit_negate(struct emitter *emitter);
LLVMValueRef emit_copy_sign(struct emitter *emitter);     /* what is copied */
LLVMValueRef emit_compare_float(struct emitter *emitter); /* an LLVMRealPredicate */
LLVMValueRef emit_compare_lanes(struct emitter *emitter); /* the same; true is 1.0, not 2.0 */
LLVMValueRef emit_to_float(struct emitter *emitter);
LLVMValueRef emit_to_long(struct emitter *emitter); /* a rounding */

/* ---- lanes.c ---- */

LLVMValueRef emit_extract(struct emitter *emitter);
LLVMValueRef emit_insert(struct emitter *emitter);
LLVMValueRef emit_spread(struct emitter *emitter);
LLVMValueRef emit_shuffle(struct emitter *emitter);
LLVMValueRef emit_shuffle_pair(struct emitter *emitter);
LLVMValueRef emit_window(struct emitter *emitter);
LLVMValueRef emit_match(struct emitter *emitter);

/* ---- memory.c ---- */

enum half {
    HALF_LOW,
    HALF_HIGH
};

LLVMValueRef emit_address(struct emitter *emitter); /* the shift of the offset */
LLVMValueRef emit_load(struct emitter *emitter);
LLVMValueRef emit_load_spread(struct emitter *emitter);
LLVMValueRef emit_store(struct emitter *emitter);
LLVMValueRef emit_load_half(struct emitter *emitter);  /* a half */
LLVMValueRef emit_store_half(struct emitter *emitter); /* a half */
LLVMValueRef emit_gather(struct emitter *emitter);
LLVMValueRef emit_fetch_add(struct emitter *emitter);
LLVMValueRef emit_compare_swap(struct emitter *emitter);
LLVMValueRef emit_update(struct emitter *emitter);

/* ---- mesh.c: the variant is an enum swemu_direction ---- */

LLVMValueRef emit_put(struct emitter *emitter);
LLVMValueRef emit_get(struct emitter *emitter);
LLVMValueRef emit_load_put(struct emitter *emitter);
LLVMValueRef emit_barrier(struct emitter *emitter);
LLVMValueRef emit_pair_barrier(struct emitter *emitter);

/* ---- control.c ---- */

LLVMValueRef emit_nothing(struct emitter *emitter);
LLVMValueRef emit_zero(struct emitter *emitter);
LLVMValueRef emit_cycles(struct emitter *emitter);
LLVMValueRef emit_master_id(struct emitter *emitter);
LLVMValueRef emit_read_csr(struct emitter *emitter);
LLVMValueRef emit_write_csr(struct emitter *emitter);
LLVMValueRef emit_read_fpcr(struct emitter *emitter);
LLVMValueRef emit_write_fpcr(struct emitter *emitter);
LLVMValueRef emit_read_wide_fpcr(struct emitter *emitter);
LLVMValueRef emit_write_wide_fpcr(struct emitter *emitter);
LLVMValueRef emit_fence(struct emitter *emitter);
LLVMValueRef emit_halt(struct emitter *emitter);
LLVMValueRef emit_dma(struct emitter *emitter);
LLVMValueRef emit_rma(struct emitter *emitter);

#endif
