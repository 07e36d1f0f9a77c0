#include "compiler/lower/storage.h"

#include "compiler/diagnostic.h"
#include "compiler/ir/ir.h"
#include "compiler/lower/budget.h"
#include "compiler/lower/target.h"
#include "engine/hooks.h"

#include <llvm-c/Target.h>
#include <string.h>

/* The machine's own sections, which a program may name itself. The first prefix that fits holds. */
static const struct {
    const char *prefix;
    const char *keyword;
    bool has_group;
} vendor_sections[] = {
    {".tdata_local", "ldm", false},
    {".tdata_kernel_", "ldm.", true},
    {".tdata_private", "private", false},
};

/* "ldm", "ldm.GROUP" or "private"; NULL for a variable without a keyword. */
static const char *keyword_of(LLVMValueRef global)
{
    const char *section = LLVMGetSection(global) ? LLVMGetSection(global) : "";
    for (size_t i = 0; i < G_N_ELEMENTS(vendor_sections); i++) {
        if (g_str_has_prefix(section, vendor_sections[i].prefix)) {
            const char *group =
                vendor_sections[i].has_group ? section + strlen(vendor_sections[i].prefix) : "";
            g_autofree char *keyword = g_strconcat(vendor_sections[i].keyword, group, NULL);
            return g_intern_string(keyword);
        }
    }
    const char *dot = g_str_has_prefix(section, "swemu.") ? strchr(section + strlen("swemu."), '.') : NULL;
    return dot ? g_intern_string(dot + 1) : NULL;
}

/* Clang calls a function's static "function.name", and adds ".N" to tell several apart. */
static char *source_name(LLVMValueRef global)
{
    g_auto(GStrv) parts = g_strsplit(ir_name(global), ".", 0);
    const char *name = "";
    for (char **part = parts; *part; part++) {
        name = g_ascii_isdigit(**part) ? name : *part;
    }
    return g_strdup(name);
}

static bool holds_core_address(LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant)) {
        return LLVMIsAGlobalVariable(constant) && LLVMIsThreadLocal(constant);
    }
    if (LLVMIsABlockAddress(constant)) {
        return false;
    }
    for (int i = 0; i < LLVMGetNumOperands(constant); i++) {
        if (holds_core_address(LLVMGetOperand(constant, i))) {
            return true;
        }
    }
    return false;
}

static bool starts_with_core_address(LLVMValueRef global)
{
    LLVMValueRef value = LLVMGetInitializer(global);
    return value && !g_str_has_prefix(ir_name(global), "llvm.") && holds_core_address(value);
}

/* A builder at the end of the unit function, which is made on first use. */
static LLVMBuilderRef unit_builder(LLVMModuleRef module, LLVMBuilderRef builder)
{
    if (LLVMGetInsertBlock(builder)) {
        return builder;
    }
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef function = LLVMAddFunction(module, STORAGE_UNIT_FUNCTION,
                                            LLVMFunctionType(LLVMVoidTypeInContext(context), NULL, 0, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    LLVMPositionBuilderBefore(builder, LLVMBuildRetVoid(builder));

    /* bodies_pin keeps this alive, as it does every static variable. */
    LLVMValueRef entry = LLVMAddGlobal(module, LLVMTypeOf(function), "swemu.unit");
    LLVMSetInitializer(entry, function);
    LLVMSetLinkage(entry, LLVMInternalLinkage);
    LLVMSetSection(entry, SWEMU_UNITS_SECTION);
    LLVMSetAlignment(entry, sizeof(void *));
    return builder;
}

static void declare(LLVMBuilderRef builder, LLVMValueRef global, const char *overlay)
{
    LLVMModuleRef module = LLVMGetGlobalParent(global);
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    g_autofree char *name = source_name(global);
    struct ldm_static variable = {
        .name = name,
        .overlay = overlay,
        .place = ir_place_of(global),
        .bytes = ir_bytes(module, type),
        .global = !ir_is_static(global),
    };
    budget_record(module, &variable);

    bool initialised = !ir_is_aggregate(type) || !LLVMIsNull(LLVMGetInitializer(global));
    LLVMValueRef arguments[] = {
        global,
        ir_int64(LLVMGetModuleContext(module), variable.bytes),
        ir_variable_record(module, name, variable.place, overlay,
                           initialised ? SWEMU_VARIABLE_INITIALISED : 0),
    };
    ir_call_hook(unit_builder(module, builder), "swemu_ldm_declare", "vplp", arguments);
}

static void lower_keyword(const struct unit *unit, LLVMBuilderRef builder, LLVMValueRef global,
                          const char *keyword)
{
    bool in_ldm = g_str_has_prefix(keyword, "ldm");
    LLVMValueRef value = LLVMGetInitializer(global);
    LLVMSetThreadLocalMode(global, LLVMInitialExecTLSModel);
    LLVMSetSection(global, in_ldm && value ? SWEMU_LDM_SECTION : "");
    if (!value) {
        return;
    }
    /* Headers define these tentatively, but there are no common symbols in a named section. */
    if (LLVMGetLinkage(global) == LLVMExternalLinkage && LLVMIsNull(value)) {
        LLVMSetLinkage(global, LLVMWeakAnyLinkage);
    }
    if (in_ldm && unit->side == SIDE_SLAVE) {
        declare(builder, global, keyword[strlen("ldm")] == '.' ? keyword + strlen("ldm.") : NULL);
    }
}

/* On the machine an LDM address is the same on every core, so a shared variable can start out with one. Here
 * such a variable has to be per-core too, and so has any that starts out with its address. */
static void spread_per_core(LLVMModuleRef module)
{
    for (bool grew = true; grew;) {
        grew = false;
        IR_EACH_GLOBAL (global, module) {
            if (LLVMIsThreadLocal(global) || !starts_with_core_address(global)) {
                continue;
            }
            LLVMSetThreadLocalMode(global, LLVMInitialExecTLSModel);
            grew = true;
            if (!ir_is_static(global)) {
                struct ir_place place = ir_place_of(global);
                diagnose_warning(place.file, place.line,
                                 "'%s' starts out with an LDM address, so each core gets its own copy; other "
                                 "files must declare it 'extern __thread'",
                                 ir_name(global));
            }
        }
    }
}

/* Builds the stores of the per-core addresses in a value, and returns the value with zero in their places. */
static LLVMValueRef defer_addresses(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef address)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!holds_core_address(value)) {
        return value;
    }
    if (!ir_is_aggregate(type)) {
        ir_store(builder, value, address, 1);
        return LLVMConstNull(type);
    }
    LLVMModuleRef module = ir_module_of(builder);
    bool array = LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    unsigned count = LLVMGetNumOperands(value);
    LLVMValueRef *members = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        uint64_t offset = array ? i * ir_bytes(module, LLVMGetElementType(type))
                                : LLVMOffsetOfElement(LLVMGetModuleDataLayout(module), type, i);
        members[i] = defer_addresses(builder, LLVMGetOperand(value, i), ir_offset(builder, address, offset));
    }
    LLVMValueRef rest = array ? LLVMConstArray(LLVMGetElementType(type), members, count)
                              : LLVMConstNamedStruct(type, members, count);
    g_free(members);
    return rest;
}

static bool initialise_per_core(const struct unit *unit, LLVMBuilderRef builder, LLVMValueRef global)
{
    if (unit->side == SIDE_MASTER && !LLVMIsThreadLocal(global)) {
        struct ir_place place = ir_place_of(global);
        diagnose_error(
            place.line ? place.file : unit->path, place.line,
            "the master cannot initialise a static variable with an LDM address; use h2ldm or IO_addr "
            "when the program runs");
        return false;
    }
    unit_builder(LLVMGetGlobalParent(global), builder);
    LLVMSetInitializer(global, defer_addresses(builder, LLVMGetInitializer(global), global));
    LLVMSetGlobalConstant(global, false);
    LLVMSetUnnamedAddress(global, LLVMNoUnnamedAddr);
    return true;
}

void storage_drop_unused(LLVMModuleRef module)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    IR_EACH_GLOBAL (global, module) {
        const char *section = LLVMGetSection(global);
        if (ir_is_static(global) && section && g_str_has_prefix(section, "swemu_")) {
            LLVMSetLinkage(global, LLVMExternalLinkage);
            g_ptr_array_add(records, global);
        }
    }
    target_run_passes(NULL, module, "globaldce");
    for (unsigned i = 0; i < records->len; i++) {
        LLVMSetLinkage(records->pdata[i], LLVMInternalLinkage);
        LLVMSetUnnamedAddress(records->pdata[i], LLVMNoUnnamedAddr);
    }
}

bool storage_lower(const struct unit *unit, LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    IR_EACH_GLOBAL (global, module) {
        const char *keyword = keyword_of(global);
        if (keyword) {
            lower_keyword(unit, builder, global, keyword);
        }
    }
    if (unit->side == SIDE_SLAVE) {
        spread_per_core(module);
    }
    bool good = true;
    IR_EACH_GLOBAL (global, module) {
        if (starts_with_core_address(global) && !initialise_per_core(unit, builder, global)) {
            good = false;
        }
        /* Slave code is never in a shared library, and this model makes an LDM access one instruction. */
        if (unit->side == SIDE_SLAVE && LLVMIsThreadLocal(global)) {
            LLVMSetThreadLocalMode(global, LLVMLocalExecTLSModel);
        }
    }
    LLVMDisposeBuilder(builder);
    return good;
}
