/* Wait points: calls to the runtime in the loops that may be waiting for another core, a transfer or the
 * master. They go in once scalars are in registers, and before the optimiser can hoist a wait's load out of
 * its loop. */
#ifndef SWEMU_COMPILER_LOWER_WAIT_POINTS_H
#define SWEMU_COMPILER_LOWER_WAIT_POINTS_H

#include "compiler/ir/loops.h"
#include "compiler/unit.h"

/* What a loop needs. Without `spins`, a summary or a weight, it needs nothing. */
struct wait_loop {
    bool spins;             /* it keeps the promise of swemu_spin */
    LLVMValueRef word;      /* a load of the one word that it spins on, or NULL */
    LLVMValueRef wanted;    /* the integer that ends the spin, or NULL */
    bool reads_word_only;   /* it keeps the promise of SWEMU_SPIN_WORD_ONLY */
    char *summary;          /* for swemu_poll_loop, or NULL */
    LLVMValueRef tally;     /* for the same */
    GPtrArray *state;       /* with a summary: the phis whose change starts a new wait */
    int weight;             /* what a turn takes off the countdown */
    bool certain;           /* waiting is all that it does */
    LLVMBasicBlockRef from; /* the edge for the call */
    LLVMBasicBlockRef to;
};

/* `known` is for effects_of. The caller frees the summary and the state. */
struct wait_loop wait_classify(const struct loop *loop, enum side side, GHashTable *known);

void wait_points_insert(const struct unit *unit, LLVMModuleRef module);

#endif
