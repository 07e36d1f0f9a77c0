/* Looks calls up in abi/call_table.h. Phases ask here what a function of the runtime does, and never compare
 * its name themselves. */
#ifndef SWEMU_COMPILER_IR_RUNTIME_CALLS_H
#define SWEMU_COMPILER_IR_RUNTIME_CALLS_H

#include "compiler/ir/ir.h"

/* A function with none of these only answers a question, such as which core this is. */
enum call_effect {
    CALL_WORKS = 1 << 0,   /* it makes progress, so a loop that calls it is not just waiting */
    CALL_FETCHES = 1 << 1, /* it may copy data into the caller's LDM, which is one way to poll a flag */
    CALL_WAITS = 1 << 2,   /* for a reply word, or at a barrier */
    CALL_TRIES_JOIN = 1 << 3,
    CALL_FENCES = 1 << 4,
    CALL_ATOMIC = 1 << 5,
    CALL_READS_CLOCK = 1 << 6,
    CALL_READS_CSR = 1 << 7, /* the control and status register whose number is its first argument */
    CALL_ALLOCATES_LDM = 1 << 8,
    CALL_INTEGER_ADDRESSES = 1 << 9, /* it takes host addresses as integers */
    CALL_BOOKKEEPING = 1 << 10,      /* lowering added it, and it leaves the program's memory alone */
};

enum call_cost {
    CALL_COST_NONE,            /* the machine would not make the call */
    CALL_COST_INSTRUCTION,     /* it stands for one instruction, which the next ones wait for */
    CALL_COST_DMA_INSTRUCTION, /* the same, but the next ones go ahead */
    CALL_COST_FUNCTION,
    CALL_COST_TRANSFER, /* a function that packs a descriptor and issues it */
};

struct runtime_call {
    const char *name;
    unsigned effects;
    char result;
    int ldm;
    int memory;
    int reply;
    int mode;
    enum call_cost cost;
};

/* NULL if the function is not the runtime's, or the instruction is no call. */
const struct runtime_call *runtime_call_named(const char *name);
const struct runtime_call *runtime_call_of(LLVMValueRef instruction);

/* Whether the instruction calls a function of the runtime that has any of these effects. */
bool runtime_call_has(LLVMValueRef instruction, unsigned effects);

/* Whether this function of the host's C library returns an int that may be negative. */
bool libc_returns_signed_int(const char *name);

#endif
