/* The wait analysis: finds the busy-wait loops, and the loads and gets by which they read their flags. A loop
 * waits if its exit depends on memory that another thread writes, and on nothing that the loop itself
 * advances. Both halves decide this from the backward slices of the exit conditions, once scalars are in
 * registers.
 *
 * wait_loops.c says which call to the runtime a loop needs, for lower/wait_points.c to insert. It errs
 * towards waiting, which only costs time. wait_loads.c leaves the marks of ir/marks.h, which the observers
 * read. It errs towards data, since the checker takes a flag for synchronisation and reports no race on it.
 */
#ifndef SWEMU_COMPILER_ANALYSIS_WAITS_H
#define SWEMU_COMPILER_ANALYSIS_WAITS_H

#include "compiler/ir/loops.h"
#include "compiler/unit.h"

/* The call that a loop needs; see abi/hooks.h. Without `spins`, a summary or a weight, it needs none. */
struct wait_loop {
    bool spins;             /* it changes nothing, and so gets swemu_spin */
    LLVMValueRef word;      /* a load of the one word that it spins on, or NULL */
    LLVMValueRef wanted;    /* the integer that ends the spin, or NULL */
    bool reads_word_only;   /* it meets the condition of SWEMU_SPIN_WORD_ONLY */
    char *summary;          /* of its effects, if it gets swemu_poll_loop; or NULL */
    LLVMValueRef counter;   /* the global in which it counts its iterations, or NULL */
    GPtrArray *state;       /* with a summary: the phis whose change starts a new wait */
    int weight;             /* what an iteration takes off the countdown to swemu_poll */
    bool certain;           /* waiting is all that it does */
    LLVMBasicBlockRef from; /* the edge for the call */
    LLVMBasicBlockRef to;
};

/* `known` is for effects_of. The caller frees the summary and the state. */
struct wait_loop waits_classify_loop(const struct loop *loop, enum side side, GHashTable *known);

/* Sets WAIT_MARK, WAIT_BOUND_MARK and FLAG_READ_MARK. Run it once, after the wait points are in place. */
void waits_mark_loads(LLVMModuleRef module);

/* A marked load's wait ends once the word is at least `value` + `excess`. `value` is NULL if that is unknown.
 */
struct wait_bound {
    LLVMValueRef value;
    unsigned excess;
};
struct wait_bound waits_bound_of(LLVMValueRef load);

#endif
