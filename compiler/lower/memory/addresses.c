/* Translates the pointers that may lead into another core's LDM. */
#include "compiler/lower/memory/passes.h"

#include "compiler/ir/constants.h"
#include "compiler/ir/marks.h"
#include "compiler/ir/runtime_calls.h"
#include "compiler/ir/slice.h"
#include "compiler/lower/cxx/library.h"
#include "compiler/lower/memory/externs.h"
#include "compiler/lower/memory/translation.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <string.h>

/* What an instruction does with a pointer. */
enum role {
    ROLE_NONE,    /* any form will do */
    ROLE_ADDRESS, /* it needs the running core's host address */
    ROLE_DATA,    /* it hands the pointer on to code that will translate it */
    ROLE_NUMBER,  /* it shows the pointer as the machine's number */
};

struct pointer_use {
    LLVMValueRef user;
    unsigned index;
    enum role role;
};

struct pointers {
    Slice raw;
    Slice derived;      /* results of address arithmetic, which is done on host addresses */
    bool may_be_remote; /* a translated pointer may lead into another core's LDM */
};

static bool has_pointer_lanes(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    type = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

/* Its result is one of its operands. */
static bool is_choice(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsAFreezeInst(value);
}

/* ---- Where pointers come from ---- */

static bool is_arithmetic(LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) || ir_calls(value, "llvm.ptrmask");
}

/* The runtime hands out only host addresses. */
static bool is_entry(LLVMValueRef value)
{
    if (LLVMIsALoadInst(value)) {
        LLVMValueRef variable = LLVMIsAGlobalVariable(ir_base_object(LLVMGetOperand(value, 0)));
        return !variable || !g_str_has_prefix(ir_name(variable), "swemu_");
    }
    const char *callee = ir_callee_name(value);
    bool is_exact = g_str_has_prefix(callee, "swemu_") ||
                    (g_str_has_prefix(callee, "llvm.") && !g_str_has_prefix(callee, "llvm.masked."));
    return !is_exact && !LLVMIsAAllocaInst(value) && !is_choice(value) && !is_arithmetic(value);
}

static void spread_through_choices(const Slice *slice, const Slice *except)
{
    EACH_POINTER (LLVMValueRef, value, slice->values) {
        IR_EACH_USER (user, (LLVMValueRef)value) {
            if (is_choice(user) && !(except && g_hash_table_contains(except->seen, user))) {
                slice_add(slice, user);
            }
        }
    }
}

static void sort_pointers(LLVMValueRef function, const GPtrArray *instructions,
                          const struct pointers *pointers)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (has_pointer_lanes(LLVMGetParam(function, i)) && !ir_has_attribute(function, i + 1, "byval")) {
            slice_add(&pointers->raw, LLVMGetParam(function, i));
        }
    }
    EACH_POINTER (LLVMValueRef, value, instructions) {
        if (has_pointer_lanes(value) && (is_arithmetic(value) || is_entry(value))) {
            slice_add(is_arithmetic(value) ? &pointers->derived : &pointers->raw, value);
        }
    }
    spread_through_choices(&pointers->derived, NULL);
    spread_through_choices(&pointers->raw, &pointers->derived);
}

/* A field of an object that a valid pointer leads to is not far from that object. */
static bool may_stray(const struct pointers *pointers, LLVMValueRef value)
{
    if (!g_hash_table_contains(pointers->derived.seen, value)) {
        return false;
    }
    LLVMValueRef base = LLVMIsAGlobalVariable(ir_base_object(value));
    if (base && !LLVMIsThreadLocal(base)) {
        return false;
    }
    if (pointers->may_be_remote && !base && !LLVMIsAAllocaInst(ir_base_object(value))) {
        return true;
    }
    while (LLVMIsAGetElementPtrInst(value)) {
        for (int i = 1; i < LLVMGetNumOperands(value); i++) {
            LLVMValueRef index = LLVMIsAConstantInt(LLVMGetOperand(value, i));
            if (!index || LLVMConstIntGetSExtValue(index) < 0) {
                return true;
            }
        }
        value = LLVMGetOperand(value, 0);
    }
    return g_hash_table_contains(pointers->derived.seen, value);
}

/* ---- What they are for ---- */

/* Code that sw5cc has not lowered: the runtime, the host's libraries, and Fortran. */
static bool needs_host_addresses(LLVMValueRef call)
{
    static void *library; /* which depends on the C library, so that dlsym searches both */
    library = library ? library : dlopen(LIBM_SO, RTLD_LAZY);
    const char *name = ir_callee_name(call);
    return LLVMIsAInlineAsm(LLVMGetCalledValue(call)) || g_str_has_prefix(name, "llvm.") ||
           (ir_callee(call) && LLVMIsDeclaration(ir_callee(call)) &&
            (runtime_call_named(name) || g_str_has_suffix(name, "_") || strstr(name, "_MOD_") ||
             dlsym(library, name) || cxx_library_has(name)));
}

/* Whether printf or one of its family prints this argument as a number, by a format that is a constant. */
static bool is_printed_as_number(LLVMValueRef call, unsigned index)
{
    for (unsigned at = 0; at < index && g_str_has_suffix(ir_callee_name(call), "printf"); at++) {
        LLVMValueRef format = LLVMIsAGlobalVariable(LLVMGetOperand(call, at));
        LLVMValueRef text = format && LLVMIsGlobalConstant(format) ? LLVMGetInitializer(format) : NULL;
        if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text)) {
            continue;
        }
        size_t bytes = 0;
        const char *characters = LLVMGetAsString(text, &bytes);
        g_autofree char *copy = g_strndup(characters, bytes);
        for (const char *next = copy; (next = strchr(next, '%')) && next[1]; next++) {
            for (next++; next[1] && strchr("0123456789#-+ .'*hlLqjzt", *next); next++) {
                at += *next == '*';
            }
            if (*next != '%' && *next != 'm' && ++at == index) {
                return strchr("pxXudio", *next) != NULL;
            }
        }
        return false;
    }
    return false;
}

static enum role role_in_call(LLVMValueRef call, unsigned index)
{
    if (index >= LLVMGetNumArgOperands(call) || ir_calls(call, "llvm.lifetime.") ||
        ir_calls(call, "llvm.stackrestore")) {
        return ROLE_NONE;
    }
    if (strcmp(ir_callee_name(call), OFFSET_HELPER) == 0 || is_printed_as_number(call, index)) {
        return ROLE_NUMBER;
    }
    return needs_host_addresses(call) || ir_has_attribute(call, index + 1, "byval") ? ROLE_ADDRESS
                                                                                    : ROLE_DATA;
}

/* The optimiser makes integers of pointers both to compute with them and merely to copy them. */
static enum role role_in_cast(LLVMValueRef cast)
{
    IR_EACH_USER (user, cast) {
        if (!LLVMIsAStoreInst(user) && !LLVMIsAInsertValueInst(user)) {
            return ROLE_ADDRESS;
        }
    }
    return ROLE_DATA;
}

/* The ports and the meter point only at the runtime's own buffers. */
static bool is_in_runtime(LLVMValueRef address)
{
    const char *name = ir_name(ir_base_object(address));
    return strcmp(name, "swemu_ports") == 0 || strcmp(name, "swemu_meter") == 0;
}

static enum role role_of(const struct pointers *pointers, LLVMValueRef user, unsigned index)
{
    if (is_choice(user)) {
        return g_hash_table_contains(pointers->derived.seen, user) ? ROLE_ADDRESS : ROLE_NONE;
    }
    switch (LLVMGetInstructionOpcode(user)) {
    case LLVMLoad:
    case LLVMGetElementPtr:
    case LLVMVAArg:
        return ROLE_ADDRESS;
    case LLVMStore:
        return index == 1 ? ROLE_ADDRESS : is_in_runtime(LLVMGetOperand(user, 1)) ? ROLE_NONE : ROLE_DATA;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return index == 0 ? ROLE_ADDRESS : ROLE_DATA;
    case LLVMICmp:
        return LLVMIsNull(LLVMGetOperand(user, !index)) ? ROLE_NONE : ROLE_ADDRESS;
    case LLVMPtrToInt:
        return role_in_cast(user);
    case LLVMIndirectBr:
        return ROLE_NONE;
    default:
        return ir_is_call(user) ? role_in_call(user, index) : ROLE_DATA;
    }
}

/* ---- Translating ---- */

/* The first instruction before which code that uses the value may go. */
static LLVMValueRef point_after(LLVMValueRef value, LLVMValueRef start)
{
    if (LLVMIsAArgument(value)) {
        return start;
    }
    if (LLVMIsAInvokeInst(value)) {
        return LLVMGetBasicBlockTerminator(LLVMGetNormalDest(value));
    }
    return ir_after_phis(LLVMGetNextInstruction(value));
}

/* Gives the value's uses as an address a translated copy. */
static void translate_entry(LLVMBuilderRef builder, const struct pointers *pointers, LLVMValueRef value,
                            LLVMValueRef start)
{
    /* Translating adds uses of the value, which must stay as they are. */
    LLVMValueRef own = NULL;
    IR_EACH_LISTED (user, ir_users(value)) {
        for (int index = 0; index < LLVMGetNumOperands(user); index++) {
            if (LLVMGetOperand(user, index) == value && role_of(pointers, user, index) == ROLE_ADDRESS) {
                own = own ? own : translation_build(builder, TRANSLATE_OWN, value, point_after(value, start));
                LLVMSetOperand(user, index, own);
            }
        }
    }
}

/* A pointer leaves the function, or becomes a number. */
static void translate_exit(LLVMBuilderRef builder, const struct pointers *pointers,
                           struct pointer_use operand)
{
    LLVMValueRef value = LLVMGetOperand(operand.user, operand.index);
    if (may_stray(pointers, value)) {
        value = translation_build(builder, TRANSLATE_STRAY, value, operand.user);
    }
    if (operand.role == ROLE_NUMBER) {
        LLVMValueRef number = translation_build(builder, TRANSLATE_OFFSET, value, operand.user);
        if (strcmp(ir_callee_name(operand.user), OFFSET_HELPER) == 0) {
            LLVMReplaceAllUsesWith(operand.user, number);
            return;
        }
        value = LLVMBuildIntToPtr(builder, number, LLVMTypeOf(value), "");
    }
    LLVMSetOperand(operand.user, operand.index, value);
}

static LLVMValueRef unfold_address(LLVMBuilderRef builder, LLVMValueRef constant, void *externs)
{
    if (LLVMIsAConstantExpr(constant) && LLVMGetConstOpcode(constant) == LLVMIntToPtr &&
        LLVMIsAConstantInt(LLVMGetOperand(constant, 0))) {
        return constants_build_cast(builder, LLVMIntToPtr, LLVMGetOperand(constant, 0), LLVMTypeOf(constant));
    }
    return externs_build_address(externs, builder, constant);
}

static void expand_casts_to_pointers(LLVMBuilderRef builder, LLVMModuleRef module)
{
    IR_EACH_CALL (call, LLVMGetNamedFunction(module, POINTER_HELPER)) {
        ir_position_before(builder, call);
        ir_replace(call,
                   constants_build_cast(builder, LLVMIntToPtr, LLVMGetOperand(call, 0), LLVMTypeOf(call)));
    }
}

static void translate_function(const struct chip *chip, LLVMBuilderRef builder, LLVMValueRef function,
                               struct externs *externs)
{
    constants_replace(function, unfold_address, externs);
    /* The result of an invoke is translated on its edge. This comes first, since it builds phis anew. */
    IR_EACH_BLOCK (block, function) {
        LLVMValueRef last = LLVMIsAInvokeInst(LLVMGetBasicBlockTerminator(block));
        if (last && has_pointer_lanes(last)) {
            ir_split_edge(block, LLVMGetNormalDest(last));
        }
    }
    LLVMValueRef start = ir_after_locals(function);
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    struct pointers pointers = {slice_new(), slice_new(), chip->features & CHIP_HAS_RMA};
    sort_pointers(function, instructions, &pointers);
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        if (g_hash_table_contains(pointers.raw.seen, LLVMGetParam(function, i))) {
            translate_entry(builder, &pointers, LLVMGetParam(function, i), start);
        }
    }
    /* In order, so that each split moves only the instructions since the last. */
    EACH_POINTER (LLVMValueRef, instruction, instructions) {
        for (int index = 0; index < LLVMGetNumOperands(instruction); index++) {
            enum role role = has_pointer_lanes(LLVMGetOperand(instruction, index))
                                 ? role_of(&pointers, instruction, index)
                                 : ROLE_NONE;
            if (role == ROLE_DATA || role == ROLE_NUMBER) {
                translate_exit(builder, &pointers, (struct pointer_use){instruction, index, role});
            }
        }
        if (g_hash_table_contains(pointers.raw.seen, instruction)) {
            translate_entry(builder, &pointers, instruction, start);
        }
    }
    slice_clear(&pointers.raw);
    slice_clear(&pointers.derived);
}

void addresses_translate(const struct chip *chip, LLVMModuleRef module)
{
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    struct externs *externs = externs_new(module);
    expand_casts_to_pointers(builder, module);
    IR_EACH_DEFINITION (function, module) {
        /* That leaves out the setup functions, and the slow paths that this adds. */
        if (!g_str_has_prefix(ir_name(function), "swemu_")) {
            translate_function(chip, builder, function, externs);
        }
    }
    externs_finish(externs);
    ir_erase_calls(module, CAST_PREFIX);
}
