/* The registers of one function, as locals that the optimiser turns into values.
 *
 * A register has 256 or 512 bits, and a scalar instruction changes only lane 0. Held as one vector, it would
 * drag all scalar work through the host's vector unit. So each is held in several views at once: each lane,
 * the whole, and the whole as floats. A read takes the view that suits it, and a write sets one;
 * registers_settle then makes each write also set the other views that a later read needs. */
#ifndef SWEMU_COMPILER_ISA_REGISTERS_H
#define SWEMU_COMPILER_ISA_REGISTERS_H

#include "chip/chip.h"
#include "compiler/ir/ir.h"

/* The views below VIEW_WHOLE are the lanes, as i64. */
enum {
    MOST_LANES = CHIP_MOST_VECTOR_BYTES / sizeof(int64_t),
    VIEW_WHOLE = MOST_LANES, /* a double for each lane */
    VIEW_FLOATS,             /* a float for each lane */
    VIEW_COUNT,
};

struct registers;

/* All start at zero, as lowering has every scalar local do. With `lasting`, the machine's own registers keep
 * their values after a settled part. */
struct registers *registers_new(LLVMValueRef function, int lanes, bool lasting);
void registers_free(struct registers *registers);

LLVMValueRef registers_read(struct registers *registers, LLVMBuilderRef builder, int number, int view);
void registers_write(struct registers *registers, LLVMBuilderRef builder, int number, int view,
                     LLVMValueRef value);

/* Tells of a block that control may pass through, whether or not it touches a register. */
void registers_add_block(struct registers *registers, LLVMBasicBlockRef block);

/* Completes the writes since the last call, once their blocks have their branches. */
void registers_settle(struct registers *registers, LLVMBuilderRef builder);

#endif
