/* Facts about one loop: its side effects, stores and exit conditions, and the backward slices that show what
 * a value depends on. They are valid until the function's blocks change. */
#ifndef SWEMU_COMPILER_ANALYSIS_LOOP_FACTS_H
#define SWEMU_COMPILER_ANALYSIS_LOOP_FACTS_H

#include "compiler/ir/loops.h"

/* Besides enum effect, what a value may depend on. */
enum {
    DEPENDS_ON_STATE = 1 << 16,     /* something that the loop carries from iteration to iteration */
    DEPENDS_ON_OWN_STORE = 1 << 17, /* memory that the loop seems to write itself */
};

typedef struct loop_facts {
    const struct loop *loop;
    GHashTable *known; /* for effects_of */
    unsigned effects;
    bool stores_anywhere; /* it writes through a pointer, or in a callee */
    GPtrArray *stores;
    GPtrArray *exits; /* the conditions */
} LoopFacts;

struct loop_facts loop_facts_new(const struct loop *loop, GHashTable *known);
void loop_facts_clear(struct loop_facts *facts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoopFacts, loop_facts_clear)

/* The instructions of the loop that go into a value, in this iteration and, if `earlier`, in those before. */
GPtrArray *loop_slice(const struct loop *loop, LLVMValueRef value, bool earlier);

unsigned dependences_of(const struct loop_facts *facts, LLVMValueRef value);

bool is_changing_phi(const struct loop *loop, LLVMValueRef value);

/* A phi that only holds what the last iteration loaded is no state: `v = *p; while (v != 1) v = *p;` is a
 * pure wait. */
bool is_state(const struct loop *loop, LLVMValueRef value);

/* Whether a value goes only into arithmetic, as a count of the iterations does, and so cannot help to end the
 * loop. It may also go into `store`, unless that is NULL. */
bool is_unused_count(const struct loop *loop, LLVMValueRef value, LLVMValueRef store);

#endif
