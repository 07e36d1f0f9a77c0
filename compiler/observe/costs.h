/* The parts of observe_costs. A function is cut into stretches of straight code, each stretch becomes the
 * steps that a slave would execute, and the steps are placed on its two pipelines. */
#ifndef SWEMU_COMPILER_OBSERVE_COSTS_H
#define SWEMU_COMPILER_OBSERVE_COSTS_H

#include "abi/operation.h"
#include "chip/sw26010_costs.h"
#include "compiler/ir/ir.h"
#include "compiler/unit.h"

#include <glib.h>
#include <llvm-c/Core.h>

/* Results are numbered. In assembly, register n is RESULT_REGISTERS + n. */
enum {
    RESULT_NONE,
    RESULT_DIVIDER, /* "ready" when the divider is free */
    RESULT_REGISTERS,
    RESULT_FIRST_VALUE = RESULT_REGISTERS + 32,
    STEP_INPUTS = 6,
};

struct step {
    enum operation operation;
    LLVMValueRef instruction;
    unsigned inputs[STEP_INPUTS];
    unsigned output;
    unsigned stall_cycles; /* of a call: nothing else issues meanwhile */
    bool ordered;          /* it stays behind earlier steps that are */
    bool last;             /* it stays behind all earlier steps */
    bool event;            /* the runtime may read the clock here */
    unsigned cycle;        /* when it issues */
    unsigned ticks;        /* its share of the stretch's time */
};

/* A result that is not ready yet where a stretch begins or ends. */
struct lag {
    unsigned result;
    unsigned cycles;
};

struct entry_value {
    LLVMValueRef phi;
    unsigned result;
    bool split; /* a sum that the unrolled copies keep apart */
};

struct stretch {
    GPtrArray *blocks;
    GArray *steps;
    GArray *entry_values;
    GArray *lags;    /* at its end */
    unsigned copies; /* a loop's steps stand for this many runs */
    bool loops_back;
    bool waits; /* the back edge of a wait: it runs as often as the emulator likes, and is free */
    unsigned cycles;
};

struct plan {
    const struct unit *unit;
    LLVMValueRef function;
    bool assembly;
    GPtrArray *stretches;
    GHashTable *needed;  /* the instructions that are the program's work */
    GHashTable *results; /* of values */
    unsigned result_count;
};

struct operation_row {
    enum pipe pipes;
    unsigned latency_cycles;
    unsigned busy_cycles;
    unsigned flops;
};
extern const struct operation_row operation_rows[OPERATION_COUNT];

/* costs_plan.c */
struct plan *plan_function(const struct unit *unit, LLVMValueRef function);
void plan_free(struct plan *plan);

/* costs_steps.c */
void steps_describe(struct plan *plan, struct stretch *stretch, bool self_loop);
unsigned result_of(const struct plan *plan, LLVMValueRef value);
GPtrArray *stretch_work(const struct plan *plan, const struct stretch *stretch); /* its needed instructions */

/* costs_classify.c */
bool is_scaffolding(LLVMValueRef instruction);
bool is_math_call(const char *name);
bool is_copy_call(const char *name);
bool is_fill_call(const char *name);
LLVMValueRef without_casts(LLVMValueRef value);
LLVMValueRef fused_product(LLVMValueRef sum);
/* Fills in all but the step's inputs and output. Returns false if the machine needs no instruction for it. */
bool classify(LLVMValueRef instruction, struct step *step);

/* costs_pipeline.c. `ready` gives the cycle at which each result can be used, before and after. */
void pipeline_place(struct stretch *stretch, unsigned *ready, bool as_written);

#endif
