/* A static cost model, in the manner of llvm-mca. plan.c cuts a function into superblocks: chains of basic
 * blocks with one entry, whose only side exits lead to faults. select.c and classify.c turn each into the
 * machine operations (ops) that a slave would execute. pipeline.c schedules those on the slave's two
 * pipelines, and instrument.c adds code that counts the resulting cycles at run time. The master has wider
 * pipelines that issue out of order, and master.c adds its code. meter.c has what those two share. */
#ifndef SWEMU_COMPILER_OBSERVE_COST_COST_H
#define SWEMU_COMPILER_OBSERVE_COST_COST_H

#include "abi/operation.h"
#include "compiler/ir/ir.h"
#include "compiler/unit.h"

/* Each value that an op produces has a result number, which indexes the scoreboard. In assembly, register n
 * is RESULT_REGISTERS + n. */
enum {
    RESULT_NONE,
    RESULT_DIVIDER, /* "ready" when the divider is free */
    RESULT_REGISTERS,
    RESULT_FIRST_VALUE = RESULT_REGISTERS + 32,
    OP_INPUTS = 6,
};

struct machine_op {
    enum operation operation;
    LLVMValueRef instruction;
    unsigned inputs[OP_INPUTS];
    unsigned output;
    unsigned stall_cycles; /* of a call: nothing else issues meanwhile */
    bool ordered;          /* it issues after all earlier ops that are ordered too */
    bool last;             /* it issues after all earlier ops, and before all later ones */
    bool event;            /* the runtime may read the clock here */
    unsigned cycle;        /* when it issues */
    unsigned ticks;        /* its share of the superblock's time */
};

/* A result that is not ready yet where a superblock begins or ends. */
struct pending_result {
    unsigned result;
    unsigned cycles;
};

/* A phi at the start of a superblock. On the master it may also be a load of what the last iteration stored.
 */
struct entry_value {
    LLVMValueRef phi;
    LLVMValueRef store; /* for such a load */
    unsigned result;
    bool split; /* a sum that the unrolled copies keep apart */
};

struct superblock {
    GPtrArray *blocks;
    GArray *ops;
    GArray *entry_values;
    GArray *in_flight; /* struct pending_result, at its end */
    unsigned copies;   /* the unroll factor: its ops stand for this many iterations */
    bool loops_back;
    bool guesses_branch;         /* it ends with a branch that may go either way, and closes no loop */
    LLVMBasicBlockRef loop_exit; /* where the branch that closes its loop leads otherwise, or NULL */
    bool waits; /* the back edge of a wait loop; free, since the host decides how often it runs */
    unsigned cycles;
};

static inline LLVMBasicBlockRef last_block(const struct superblock *superblock)
{
    return superblock->blocks->pdata[superblock->blocks->len - 1];
}

struct cost_plan {
    const struct unit *unit;
    const struct core_costs *costs; /* of its side and chip */
    LLVMValueRef function;
    bool assembly;
    GPtrArray *superblocks;
    GHashTable *live;    /* the instructions that the machine would execute too */
    GHashTable *results; /* from an LLVM value to its result number */
    unsigned result_count;
};

/* plan.c */
struct cost_plan *cost_plan_function(const struct unit *unit, LLVMValueRef function);
void cost_plan_free(struct cost_plan *plan);

/* select.c */
void select_ops(struct cost_plan *plan, struct superblock *superblock, bool self_loop);
unsigned result_of(const struct cost_plan *plan, LLVMValueRef value);
GPtrArray *live_instructions(const struct cost_plan *plan, const struct superblock *superblock);

/* classify.c */
bool is_emulator_only(LLVMValueRef instruction);
unsigned library_cycles(const char *name); /* on the master; 0 if the function has no fixed cost */
bool is_math_call(const char *name);
bool is_copy_call(const char *name);
bool is_fill_call(const char *name);
LLVMValueRef without_casts(LLVMValueRef value);
LLVMValueRef fused_product(LLVMValueRef sum);
/* Fills in all but the op's inputs and output. Returns false if the machine needs no instruction for it. */
bool cost_classify(const struct core_costs *costs, LLVMValueRef instruction, struct machine_op *op);

/* meter.c */
enum {
    WORD_BYTES = 8,
};
/* Lets every function of the module update the meter, whatever the optimiser has inferred about it. */
void meter_permit_updates(LLVMModuleRef module);
bool meter_is_costed(LLVMValueRef function);
GHashTable *meter_awaited_words(LLVMValueRef function);
/* If the access may end a wait, tells the runtime of it at the builder's position. */
void meter_announce_flag(LLVMBuilderRef builder, GHashTable *awaited, LLVMValueRef access);
bool is_block_operation(LLVMValueRef call, bool copies); /* memcpy and memmove, or else memset */
LLVMValueRef meter_words_of(LLVMBuilderRef builder, LLVMValueRef bytes);
LLVMValueRef base_of(LLVMValueRef address);
/* Makes a call depend on a condition. That splits blocks, so the plan must be finished with. */
struct guarded_call {
    LLVMValueRef call;
    LLVMValueRef condition;
};
void meter_guard_calls(LLVMBuilderRef builder, GArray *guarded); /* and empties the array */

/* cache_map.c. It splits blocks too, and empties the array, which is in the order of the code. */
struct cache_access {
    LLVMValueRef call; /* of swemu_timed_access, which the test replaces */
    LLVMValueRef is_direct;
    LLVMValueRef counters;
    bool stores;
};
void cache_map_add_tests(LLVMBuilderRef builder, LLVMValueRef map, LLVMValueRef alias_tag, GArray *accesses);

/* master.c */
void master_add_costs(const struct unit *unit, LLVMModuleRef module);

/* variable.c. variable_names maps a module's values to the local variables that hold them, and
 * variable_of gives an interned name or NULL. */
GHashTable *variable_names(LLVMModuleRef module);
const char *variable_of(GHashTable *names, LLVMValueRef address);

/* pipeline.c. `ready` is the scoreboard: the cycle at which each result can be used. It is updated. */
void pipeline_place(const struct cost_plan *plan, struct superblock *superblock, unsigned *ready);

#endif
