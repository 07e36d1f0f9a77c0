/* What the parts of observe_accesses share. Addresses travel as 64-bit integers, which spares the casts that
 * typed pointers would need. */
#ifndef SWEMU_COMPILER_OBSERVE_CHECK_ACCESSES_H
#define SWEMU_COMPILER_OBSERVE_CHECK_ACCESSES_H

#include "abi/check_hooks.h"
#include "compiler/ir/ir.h"
#include "compiler/unit.h"

#include <llvm-c/Target.h>

struct observer {
    const struct unit *unit;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMTargetDataRef layout;
    LLVMBuilderRef builder;
    LLVMTypeRef i8;
    LLVMTypeRef i64;

    /* Of the function in hand. */
    LLVMValueRef function;
    LLVMValueRef shadow;
    GHashTable *origins; /* root -> struct base_pointer */
    GHashTable *locals;  /* alloca -> the swemu_frame_add that declares it */
    GHashTable *waits;   /* load or get -> struct look */
};

/* ---- accesses_origin.c: where a pointer comes from ---- */

struct base_pointer {
    LLVMValueRef base;
    LLVMValueRef pattern; /* the tag of the base's object, in every byte */
    LLVMValueRef slot;    /* or a local that holds it */
};

/* The opcode of an instruction or a constant expression, or else 0. */
LLVMOpcode origin_opcode(LLVMValueRef value);

/* Strips offsets and casts, through integers too. */
LLVMValueRef origin_root(LLVMValueRef pointer);

/* Whether the pointer may differ from its base. */
bool origin_is_derived(LLVMValueRef pointer);

/* Whether two pointers are computed in the same way. */
bool origin_same_address(LLVMValueRef one, LLVMValueRef other);

/* Emits what computes the origin of a root, where the root is defined. It moves the builder. */
struct base_pointer origin_of(struct observer *observer, LLVMValueRef root);

/* At the builder's position. */
LLVMValueRef origin_pattern(struct observer *observer, struct base_pointer origin);

/* ---- accesses_waits.c: which loads and gets look at a flag ---- */

struct look {
    unsigned flags;
    LLVMValueRef bound; /* a value that ends the wait, or NULL */
    int bound_excess;   /* to add to the bound */
};

void observer_find_waits(struct observer *observer, const GPtrArray *functions);

/* ---- accesses_roles.c: what a loaded value is for ---- */

bool roles_only_copied(LLVMValueRef load);

/* The address that a store's value has just been loaded from, and that still holds it; or NULL. */
LLVMValueRef roles_original(LLVMValueRef store);

/* Whether a volatile load may steer the program, as the load of a flag does. */
bool roles_may_steer(LLVMValueRef load);

/* ---- accesses_emit.c: calls of hooks ---- */

struct hook_call {
    const char *hook;
    LLVMValueRef pointer;
    LLVMValueRef bytes;
    unsigned flags;
    LLVMValueRef value;  /* or NULL */
    LLVMValueRef source; /* of a copy, or NULL */
    bool always;         /* a slave calls the hook without a test */
    bool after;
};

void emit_position(struct observer *observer, LLVMValueRef instruction, bool after);
LLVMValueRef emit_integer(struct observer *observer, LLVMValueRef value); /* as for swemu_check_store */
void emit_call(struct observer *observer, const char *hook, const LLVMValueRef *arguments, unsigned count);
LLVMValueRef emit_pattern(struct observer *observer, LLVMValueRef base);
void emit_prologue(struct observer *observer);
void emit_access(struct observer *observer, LLVMValueRef instruction, struct hook_call access);

/* ---- accesses_calls.c: calls that the program makes ---- */

void calls_observe(struct observer *observer, LLVMValueRef call);
void calls_observe_escape(struct observer *observer, LLVMValueRef instruction, LLVMValueRef value);

#endif
