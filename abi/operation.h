/* The kinds of operation that the timing model tells apart.
 *
 * A translated assembly file describes each instruction, ahead of the code that carries it out, by a call
 *
 *     void swemu.instruction(i32 operation, i32 registers_read, i32 registers_written)
 *
 * with constant operands, in which bit n stands for register $n. A function that holds such marks is costed
 * from them alone, in their order. They never reach an object file. */
#ifndef SWEMU_ABI_OPERATION_H
#define SWEMU_ABI_OPERATION_H

#define INSTRUCTION_MARK "swemu.instruction"

enum pipe {
    PIPE_0 = 1,
    PIPE_1 = 2,
    PIPE_ANY = PIPE_0 | PIPE_1,
};

enum operation {
#define OPERATION(id, ...) OPERATION_##id,
#include "chip/sw26010_operations.h"
#undef OPERATION
    OPERATION_COUNT
};

#endif
