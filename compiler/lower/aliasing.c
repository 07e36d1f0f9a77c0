#include "compiler/lower/aliasing.h"

#include "compiler/ir/loops.h"
#include "compiler/lower/effects.h"

#include <string.h>

enum kind {
    KIND_POINTER,
    KIND_INTEGER,
    KIND_FLOATING,
    KIND_OTHER, /* bytes, aggregates, and whatever is volatile or no access at all */
};

static LLVMValueRef address_of(LLVMValueRef access)
{
    return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

static LLVMTypeRef accessed_type(LLVMValueRef access)
{
    return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : access);
}

/* A vector counts as its lanes. */
static enum kind kind_of(LLVMValueRef instruction)
{
    if ((!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction)) || LLVMGetVolatile(instruction)) {
        return KIND_OTHER;
    }
    LLVMTypeRef type = accessed_type(instruction);
    type = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    switch (LLVMGetTypeKind(type)) {
    case LLVMPointerTypeKind:
        return KIND_POINTER;
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(type) > CHAR_BIT ? KIND_INTEGER : KIND_OTHER;
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind:
        return KIND_FLOATING;
    default:
        return KIND_OTHER;
    }
}

/* ---- Lone globals ---- */

static LLVMValueRef alias_tag(LLVMContextRef context, const char *name)
{
    LLVMMetadataRef root = LLVMMDStringInContext2(context, "swemu globals", strlen("swemu globals"));
    LLVMMetadataRef zero = LLVMValueAsMetadata(ir_int64(context, 0));
    LLVMMetadataRef fields[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                                LLVMMDNodeInContext2(context, &root, 1), zero};
    LLVMMetadataRef type = LLVMMDNodeInContext2(context, fields, G_N_ELEMENTS(fields));
    return LLVMMetadataAsValue(context,
                               LLVMMDNodeInContext2(context, (LLVMMetadataRef[]){type, type, zero}, 3));
}

static bool loads_lone_global(LLVMValueRef instruction)
{
    LLVMValueRef global =
        LLVMIsALoadInst(instruction) ? ir_strip_casts(LLVMGetOperand(instruction, 0)) : NULL;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
    return global && LLVMIsAGlobalVariable(global) &&
           LLVMGlobalGetValueType(global) == LLVMTypeOf(instruction) &&
           (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind);
}

/* A pun on a global that the optimiser can see is still safe: it goes by the tags only when in doubt. */
static void separate_globals(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    unsigned kind = LLVMGetMDKindIDInContext(context, "tbaa", strlen("tbaa"));
    LLVMValueRef number = alias_tag(context, "floating point");
    LLVMValueRef global = alias_tag(context, "lone global");
    IR_EACH_FUNCTION (function, module) {
        IR_EACH_BLOCK (block, function) {
            IR_EACH_INSTRUCTION (instruction, block) {
                if (LLVMIsAStoreInst(instruction) && kind_of(instruction) == KIND_FLOATING &&
                    LLVMIsAGetElementPtrInst(ir_strip_casts(LLVMGetOperand(instruction, 1)))) {
                    LLVMSetMetadata(instruction, kind, number);
                } else if (loads_lone_global(instruction)) {
                    LLVMSetMetadata(instruction, kind, global);
                }
            }
        }
    }
}

/* ---- Bounds and pointers in inner loops ---- */

struct sweep {
    const struct loop *loop;
    GPtrArray *accesses;
    GHashTable *stored; /* the addresses that the loop stores to */
    GHashTable *steady; /* from an instruction to whether it gives the same in every turn */
};

static bool is_steady(const struct sweep *sweep, LLVMValueRef value)
{
    if (!loop_computes(sweep->loop, value)) {
        return true;
    }
    void *known = NULL;
    if (g_hash_table_lookup_extended(sweep->steady, value, NULL, &known)) {
        return known != NULL;
    }
    bool steady = !LLVMIsAPHINode(value) &&
                  !(LLVMIsALoadInst(value) &&
                    (LLVMGetVolatile(value) ||
                     g_hash_table_contains(sweep->stored, ir_strip_casts(address_of(value)))));
    for (int i = 0; steady && i < LLVMGetNumOperands(value); i++) {
        steady = is_steady(sweep, LLVMGetOperand(value, i));
    }
    g_hash_table_insert(sweep->steady, value, GINT_TO_POINTER(steady));
    return steady;
}

/* Returns false for a loop that changes anything except by its own stores. */
static bool collect_accesses(const struct sweep *sweep, GHashTable *known)
{
    for (unsigned i = 0; i < sweep->loop->blocks->len; i++) {
        IR_EACH_INSTRUCTION (instruction, sweep->loop->blocks->pdata[i]) {
            if (LLVMIsAStoreInst(instruction)) {
                g_hash_table_add(sweep->stored, ir_strip_casts(address_of(instruction)));
            } else if (effects_of(known, instruction) & EFFECT_CHANGES) {
                return false;
            }
            if (kind_of(instruction) != KIND_OTHER) {
                g_ptr_array_add(sweep->accesses, instruction);
            }
        }
    }
    return true;
}

static LLVMMetadataRef named_node(LLVMContextRef context, const char *name, unsigned number,
                                  LLVMMetadataRef parent)
{
    g_autofree char *text = g_strdup_printf("swemu %s %u", name, number);
    LLVMMetadataRef fields[] = {LLVMMDStringInContext2(context, text, strlen(text)), parent};
    return LLVMMDNodeInContext2(context, fields, parent ? 2 : 1);
}

/* Steady pointers and steady integers are a scope each, and a moving access is outside those of the kinds
 * before its own. */
static void separate_in_loop(const struct loop *loop, unsigned number, GHashTable *known)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    g_autoptr(GHashTable) stored = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) steady = g_hash_table_new(NULL, NULL);
    struct sweep sweep = {loop, accesses, stored, steady};
    if (!collect_accesses(&sweep, known)) {
        return;
    }
    LLVMContextRef context = ir_context_of(LLVMBasicBlockAsValue(loop->header));
    LLVMMetadataRef domain = named_node(context, "loop", number, NULL);
    LLVMMetadataRef scopes[] = {
        [KIND_POINTER] = named_node(context, "pointers", number, domain),
        [KIND_INTEGER] = named_node(context, "integers", number, domain),
    };
    for (unsigned i = 0; i < accesses->len; i++) {
        LLVMValueRef access = accesses->pdata[i];
        enum kind kind = kind_of(access);
        if (!is_steady(&sweep, address_of(access))) {
            ir_set_metadata(access, "noalias", scopes, kind);
        } else if (kind != KIND_FLOATING && LLVMGetTypeKind(accessed_type(access)) != LLVMVectorTypeKind) {
            ir_set_metadata(access, "alias.scope", &scopes[kind], 1);
        }
    }
}

static bool is_innermost(const struct loop *loop, const GPtrArray *loops)
{
    for (unsigned i = 0; i < loops->len; i++) {
        const struct loop *other = loops->pdata[i];
        if (other->header != loop->header && loop_has_block(loop, other->header)) {
            return false;
        }
    }
    return true;
}

void aliasing_describe(LLVMModuleRef module)
{
    separate_globals(module);
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    unsigned number = 0;
    IR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function)) {
            continue;
        }
        g_autoptr(GPtrArray) loops = loops_find(function);
        for (unsigned i = 0; i < loops->len; i++) {
            if (is_innermost(loops->pdata[i], loops)) {
                separate_in_loop(loops->pdata[i], number++, known);
            }
        }
    }
}
