/* The table of Sunway instructions: how each is written, what it costs, and the code that writes its IR. A
 * new instruction is a row in table.c, and an entry in docs/assembly.md. */
#ifndef SWEMU_COMPILER_ISA_INSTRUCTIONS_OPCODE_H
#define SWEMU_COMPILER_ISA_INSTRUCTIONS_OPCODE_H

#include "abi/operation.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

/* The type as which an instruction sees a register. A word has 32 bits and a long 64. Scalars lie in lane 0,
 * and a float has the format of a double. */
enum shape {
    SHAPE_BYTE,
    SHAPE_HALF,
    SHAPE_WORD,
    SHAPE_LONG,
    SHAPE_FLOAT,
    SHAPE_DOUBLE,
    SHAPE_BYTES,
    SHAPE_HALVES,
    SHAPE_WORDS,
    SHAPE_LONGS,
    SHAPE_FLOATS,
    SHAPE_DOUBLES,
    SHAPE_WHOLE, /* one integer that fills the register */
};

enum flow {
    FLOW_NEXT,
    FLOW_BRANCH, /* on a condition */
    FLOW_GOTO,
    FLOW_CALL,
    FLOW_JUMP, /* to an address in a register; a return is one of these */
    FLOW_END,
};

/* The kinds of core. Each has an instruction set of its own, though most instructions are common to all. */
enum processor {
    ON_SW26010_MASTER = 1,
    ON_SW26010_SLAVE = 2,
    ON_PRO_MASTER = 4,
    ON_PRO_SLAVE = 8,
    ON_PRO = ON_PRO_MASTER | ON_PRO_SLAVE,
    ON_SLAVES = ON_SW26010_SLAVE | ON_PRO_SLAVE,
    ON_256_BIT = ON_SW26010_MASTER | ON_SW26010_SLAVE | ON_PRO_MASTER,
    ON_ALL = ON_256_BIT | ON_PRO_SLAVE,
};

struct emitter;

struct opcode {
    const char *name; /* each ? stands for a hexadecimal digit */
    /* The ways to write the operands, with | between them. A letter for each: d the destination, s a register
     * or a number, n a number, m offset(base), j (register), l a label. */
    const char *forms;
    LLVMValueRef (*emit)(struct emitter *emitter); /* returns the destination's new value, if it has one */
    enum shape shape;
    int variant; /* tells apart the rows that share `emit` */
    enum operation operation;
    enum flow flow;
    unsigned processors; /* the set of those on which it has this meaning */
};

/* Stands after the last instruction of a function. */
extern const struct opcode opcode_end;

/* Finds the row for any of a set of processors. `suffix` receives the digits that its name leaves open. */
const struct opcode *opcode_find(const char *name, unsigned processors, int *suffix);

/* Whether programs for the SW26010-Pro use this instruction, though nobody has published what it does. */
bool opcode_is_undocumented(const char *name);

#endif
