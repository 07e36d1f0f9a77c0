/* What a function of an assembly file does with $sp, found by following constants through its registers. */
#ifndef SWEMU_COMPILER_ISA_STACK_H
#define SWEMU_COMPILER_ISA_STACK_H

#include "compiler/isa/flow.h"

struct stack_use {
    uint64_t bytes; /* the most that it is known to use below the $sp of its entry */
    bool varies;    /* $sp also takes values that are known only when it runs */
};

struct stack_use stack_measure(const struct path *path);

#endif
