/* Measures the stack use of a function or an asm statement, by constant propagation through $sp and the other
 * registers. The figures are only lower bounds if $sp varies. */
#ifndef SWEMU_COMPILER_ISA_FILE_STACK_H
#define SWEMU_COMPILER_ISA_FILE_STACK_H

#include "compiler/isa/file/flow.h"

struct stack_use {
    uint64_t bytes;       /* the most that it is known to use below the $sp of its entry */
    uint64_t bytes_above; /* and above it, where its arguments are */
    bool varies;          /* $sp also takes values that are known only when it runs */
    bool resized;         /* one of those is computed from $sp, and so is not mere data */
    bool unbalanced;      /* it can come to the end of its text with another $sp */
};

struct stack_use stack_measure(const struct path *path);

/* Makes a local with at least this much room on either side of a $sp, and builds that pointer. */
LLVMValueRef stack_reserve(struct emitter *emitter, uint64_t bytes_below, uint64_t bytes_above);

#endif
