/* Loop nests in LLVM's canonical form: rotated, simplified, and with phis at the exits for what is used
 * afterwards (LCSSA). Loops of any other shape are left out, and so are the loops around them. */
#ifndef SWEMU_COMPILER_IR_NESTS_H
#define SWEMU_COMPILER_IR_NESTS_H

#include "compiler/ir/loops.h"

/* A loop that is entered only from its preheader, and left only from its latch. */
struct nest {
    const struct loop *loop;
    LLVMBasicBlockRef preheader;
    LLVMBasicBlockRef exit;
    const struct nest *parent;
    GPtrArray *children;
    GPtrArray *accesses; /* loads and stores, the children's included */
};

/* Returns every struct nest, parents before their children. It leaves out loops that are very large, and
 * those that touch memory except by ordinary loads and stores. `loops` comes from loops_find. */
GPtrArray *nests_find(const GPtrArray *loops);

/* The innermost loop of the nest that has the block. */
const struct nest *nest_around(const struct nest *nest, LLVMBasicBlockRef block);

/* Whether every iteration passes through the block. */
bool nest_always_runs(const struct nest *nest, LLVMBasicBlockRef block);

/* Copies the nest, and runs the copy in its place when the condition is false. The copy is expected to be
 * rare, and is not vectorised. */
void nest_add_fallback(const struct nest *nest, LLVMValueRef condition);

#endif
