/* Names the variable that an address belongs to, as the source spells it, for the profile's advice. */
#include "compiler/observe/cost/cost.h"

#include "compiler/analysis/pointers.h"

#include <llvm-c/DebugInfo.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

enum {
    NAME_OPERAND = 1, /* of a variable's debug information, local or global */
    DEPTH_LIMIT = 4,
};

static const char *name_in(LLVMContextRef context, LLVMMetadataRef variable)
{
    LLVMValueRef node = LLVMMetadataAsValue(context, variable);
    LLVMValueRef *operands = g_newa(LLVMValueRef, LLVMGetMDNodeNumOperands(node));
    LLVMGetMDNodeOperands(node, operands);
    unsigned bytes = 0;
    const char *text = operands[NAME_OPERAND] ? LLVMGetMDString(operands[NAME_OPERAND], &bytes) : NULL;
    g_autofree char *name = g_strndup(text, bytes);
    return g_intern_string(name);
}

/* The first variable to hold a value names it: later ones are copies, such as an inlined call's parameters.
 */
static void add_name(GHashTable *names, LLVMValueRef value, const char *name)
{
    if (name && value && !LLVMIsAConstant(value) && !g_hash_table_contains(names, value)) {
        g_hash_table_insert(names, value, (gpointer)name);
    }
}

static void add_names_at(GHashTable *names, LLVMValueRef instruction)
{
#if LLVM_VERSION_MAJOR >= 22
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
         record = LLVMGetNextDbgRecord(record)) {
        if (LLVMDbgRecordGetKind(record) != LLVMDbgRecordLabel) {
            add_name(names, LLVMDbgVariableRecordGetValue(record, 0),
                     name_in(ir_context_of(instruction), LLVMDbgVariableRecordGetVariable(record)));
        }
    }
#else
    LLVMValueRef operand = LLVMIsADbgVariableIntrinsic(instruction) ? LLVMGetOperand(instruction, 0) : NULL;
    if (operand && LLVMIsAValueAsMetadata(operand)) {
        LLVMValueRef value = NULL;
        LLVMGetMDNodeOperands(operand, &value);
        add_name(names, value,
                 name_in(ir_context_of(instruction), LLVMValueAsMetadata(LLVMGetOperand(instruction, 1))));
    }
#endif
}

/* Before LLVM 22, the C interface can read debug records only while they are calls of intrinsics. */
GHashTable *variable_names(LLVMModuleRef module)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
#if LLVM_VERSION_MAJOR < 22
    LLVMSetIsNewDbgInfoFormat(module, false);
#endif
    IR_EACH_FUNCTION (function, module) {
        IR_EACH_INSTRUCTION_OF (instruction, function) {
            add_names_at(names, instruction);
        }
    }
#if LLVM_VERSION_MAJOR < 22
    LLVMSetIsNewDbgInfoFormat(module, true);
#endif
    return names;
}

/* Only a definition has debug information. A declaration goes by its symbol, unless the compiler made that up
 * or mangled it. */
static const char *global_name(LLVMValueRef global)
{
    const char *symbol = ir_name(global);
    const char *name = strchr(symbol, '.') || g_str_has_prefix(symbol, "_Z") ? NULL : g_intern_string(symbol);
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind) {
            name = name_in(ir_context_of(global), LLVMDIGlobalVariableExpressionGetVariable(node));
        }
    }
    LLVMDisposeValueMetadataEntries(entries);
    return name;
}

const char *variable_of(GHashTable *names, LLVMValueRef address)
{
    for (int depth = 0; depth < DEPTH_LIMIT; depth++) {
        LLVMValueRef root = pointer_root(address);
        if (LLVMIsAGlobalVariable(root)) {
            return global_name(root);
        }
        const char *name = g_hash_table_lookup(names, root);
        for (; !name && LLVMIsAGetElementPtrInst(address); address = LLVMGetOperand(address, 0)) {
            name = g_hash_table_lookup(names, address);
        }
        /* At -O0, no value has debug information, but a parameter has its name. */
        if (!name && LLVMIsAArgument(root) && *ir_name(root) && !strchr(ir_name(root), '.')) {
            return g_intern_string(ir_name(root));
        }
        if (name || !(LLVMIsALoadInst(root) || LLVMIsAPHINode(root))) {
            return name;
        }
        /* A pointer without a name goes by where it was loaded from, or by its first value. */
        address = LLVMGetOperand(root, 0);
    }
    return NULL;
}
