#include "compiler/lower/memory/externs.h"

#include "compiler/ir/ir.h"
#include "compiler/lower/memory/storage.h"

struct externs {
    LLVMModuleRef module;
    LLVMBuilderRef setup;
    GHashTable *entries; /* extern -> the thread-local variable that holds its address */
};

struct externs *externs_new(LLVMModuleRef module)
{
    struct externs *externs = g_new(struct externs, 1);
    *externs = (struct externs){module, LLVMCreateBuilderInContext(LLVMGetModuleContext(module)),
                                g_hash_table_new(NULL, NULL)};
    return externs;
}

static LLVMValueRef add_entry(struct externs *externs, LLVMValueRef variable)
{
    LLVMValueRef entry = LLVMAddGlobal(externs->module, LLVMTypeOf(variable), "swemu_extern");
    LLVMSetInitializer(entry, variable); /* for static constructors, which run on no core */
    LLVMSetLinkage(entry, LLVMPrivateLinkage);
    LLVMSetThreadLocalMode(entry, LLVMLocalExecTLSModel);
    g_hash_table_insert(externs->entries, variable, entry);

    /* The address comes from a constant in memory, where any host's linker can put an offset instead. */
    storage_begin_setup(externs->module, externs->setup, SETUP_EACH_CORE);
    LLVMValueRef linked =
        ir_load(externs->setup, LLVMTypeOf(variable), ir_constant(externs->module, variable), 8);
    LLVMSetVolatile(linked, true);
    ir_store(externs->setup, ir_call_hook(externs->setup, "swemu_own_address", "pp", &linked), entry, 8);
    return entry;
}

LLVMValueRef externs_build_address(struct externs *externs, LLVMBuilderRef builder, LLVMValueRef constant)
{
    if (!LLVMIsAGlobalVariable(constant) ||
        !(ir_is_plain_extern(constant) || storage_is_shared_ldm(constant))) {
        return NULL;
    }
    LLVMValueRef entry = g_hash_table_lookup(externs->entries, constant);
    LLVMValueRef address =
        ir_load(builder, LLVMTypeOf(constant), entry ? entry : add_entry(externs, constant), 8);
    ir_mark(address, "invariant.load");
    return address;
}

void externs_finish(struct externs *externs)
{
    LLVMDisposeBuilder(externs->setup);
    g_hash_table_unref(externs->entries);
    g_free(externs);
}
