/* What the source says about each local variable. It is gathered before any optimisation, and found again
 * afterwards through a number in the alloca's name, which inlining and splitting both keep. */
#ifndef SWEMU_COMPILER_LOWER_STACK_LOCALS_H
#define SWEMU_COMPILER_LOWER_STACK_LOCALS_H

#include "compiler/ir/ir.h"
#include "compiler/unit.h"

struct local {
    unsigned number;
    const char *name;
    const char *function;
    struct ir_place place;
    LLVMMetadataRef scope;
    bool aggregate;
    bool variable_length;
    bool zeroed;
    bool may_stay_unset; /* it is zeroed, and relying on that is no bug */
    bool declared;       /* the source names it */
    bool escapes;        /* other code, and so another core, may learn its address */
    uint64_t kept_bytes; /* what the plain body keeps in memory and tells the runtime of */
    bool charged;        /* to the LDM budget */
};

/* Returns the struct local of every function, and makes scalars and vectors start at zero. It also removes
 * clang's lifetime markers, since old programs use an array after its block has ended. */
GPtrArray *locals_describe(const struct unit *unit, LLVMModuleRef module);

/* The optimiser turns what is computed from an unset value into nothing, or into NaN. So the small arrays and
 * structs that it may keep in registers start at zero too, except in the checked body, which is to report
 * them. */
void locals_clear_small(LLVMModuleRef module, const GPtrArray *locals);

/* NULL for an alloca that a later phase has made. */
struct local *locals_find(const GPtrArray *locals, LLVMValueRef alloca);

/* The same for any instruction, and NULL unless it is a local of a fixed size. */
struct local *locals_find_fixed(const GPtrArray *locals, LLVMValueRef instruction);

/* The size of a struct that a function takes by value, or 0 for any other parameter. */
uint64_t locals_copied_bytes(LLVMValueRef function, unsigned parameter);

/* A scalar or vector that the source names, and only loads and stores. */
struct plain_scalar {
    const struct local *local;
    LLVMValueRef alloca;
    const GPtrArray *accesses;
};

void locals_visit_plain_scalars(LLVMModuleRef module, const GPtrArray *locals,
                                void (*visit)(LLVMBuilderRef builder, struct plain_scalar scalar));

/* The block or function around a block; NULL around a function. */
LLVMMetadataRef locals_outer_scope(LLVMContextRef context, LLVMMetadataRef scope);

#endif
