/* What the source says about each local variable. It is gathered before any optimisation, and found again
 * afterwards through a number in the alloca's name, which inlining and splitting both keep. */
#ifndef SWEMU_COMPILER_LOWER_LOCALS_H
#define SWEMU_COMPILER_LOWER_LOCALS_H

#include "compiler/lower/ir.h"

struct local {
    const char *name;
    const char *function;
    struct ir_place place;
    LLVMMetadataRef scope;
    bool aggregate;
    bool variable_length;
    bool zeroed;
    bool declared;       /* the source names it */
    uint64_t kept_bytes; /* what the plain body keeps in memory and tells the runtime of */
    bool charged;        /* to the LDM budget */
};

/* Returns the struct local of every function, and makes scalars and vectors start at zero. It also removes
 * clang's lifetime markers, since old programs use an array after its block has ended. */
GPtrArray *locals_describe(LLVMModuleRef module);

/* For -O0. Each scalar is also stored, but never loaded, where a debugger expects it. */
void locals_add_shadows(LLVMModuleRef module, const GPtrArray *locals);
void locals_drop_shadows(LLVMModuleRef module);
bool locals_is_shadow_store(LLVMValueRef instruction);

/* NULL for an alloca that a later phase has made. */
struct local *locals_find(const GPtrArray *locals, LLVMValueRef alloca);

/* The block or function around a block; NULL around a function. */
LLVMMetadataRef locals_outer_scope(LLVMContextRef context, LLVMMetadataRef scope);

/* Between these two, SROA leaves the source's arrays in memory, where the checker can see what befalls them.
 */
void locals_hold_arrays(LLVMModuleRef module);
void locals_release_arrays(LLVMModuleRef module);

#endif
