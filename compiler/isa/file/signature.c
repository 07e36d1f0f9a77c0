#include "compiler/isa/file/signature.h"

#include "abi/convention.h"
#include "compiler/ir/runtime_calls.h"

#include <string.h>

/* Library functions whose signature is not all longs. Those of libm also stand for their float forms. */
static const struct {
    const char *letters;
    bool of_libm;
    const char *names;
} library[] = {
    {"dd", true,
     " acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp10 exp2 expm1 fabs floor j0 j1 "
     "lgamma log"
     " log10 log1p log2 logb nearbyint rint round sin sinh sqrt tan tanh tgamma trunc y0 y1 "},
    {"ddd", true, " atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder "},
    {"dddd", true, " fma "},
    {"ddl", true, " frexp ldexp modf scalbn "},
    {"ld", true, " llrint llround lrint lround "},
    {"wd", true, " ilogb isinf isnan "},
    {"vdll", true, " sincos "},
    {"dld", true, " jn yn "},
    {"dddl", true, " remquo "},
    {"d.", false, " atof difftime drand48 erand48 nan strtod MPI_Wtick MPI_Wtime "},
    {"f.", false, " nanf strtof "},
    {"w%", false, " printf "},
    {"wl%", false, " fprintf sprintf "},
    {"wll%", false, " snprintf "},
    {"w.", false, " abs rand tolower toupper "},
};

const char *signature_plain_name(const char *name)
{
    return g_str_has_prefix(name, SLAVE_PREFIX) ? name + strlen(SLAVE_PREFIX) : name;
}

static char *library_letters(const char *name)
{
    const struct runtime_call *row = runtime_call_named(signature_plain_name(name));
    if ((row && row->result == SIGNATURE_WORD) || libc_returns_signed_int(signature_plain_name(name))) {
        return g_strdup("w.");
    }
    g_autofree char *whole = g_strdup_printf(" %s ", signature_plain_name(name));
    g_autofree char *stem = g_strdup_printf("%.*s ", (int)strlen(whole) - 2, whole);
    for (size_t i = 0; i < G_N_ELEMENTS(library); i++) {
        if (strstr(library[i].names, whole)) {
            return g_strdup(library[i].letters);
        }
        if (library[i].of_libm && g_str_has_suffix(name, "f") && strstr(library[i].names, stem)) {
            return g_strdelimit(g_strdup(library[i].letters), "d", SIGNATURE_FLOAT);
        }
    }
    return g_str_has_suffix(name, "_") || strstr(name, "_MOD_") ? g_strdup("?.") : NULL;
}

bool signature_has_format(const char *name)
{
    g_autofree char *letters = library_letters(name);
    return letters && strchr(letters, SIGNATURE_FORMAT);
}

bool host_has_wide_registers(const struct unit *unit)
{
    return g_str_equal(unit->cpu, "x86-64-v3") || g_str_equal(unit->cpu, "x86-64-v4");
}

/* Named as the function's own symbol is, since one name may be a function on both sides. */
static char *symbol_name(const struct unit *unit, const char *kind, const char *name)
{
    bool slave = unit->side == SIDE_SLAVE;
    return g_strdup_printf("swemu_%s.%s%s", kind, slave ? SLAVE_PREFIX : "",
                           slave ? signature_plain_name(name) : name);
}

/* ---- Looking up ---- */

static LLVMValueRef refer(const struct unit *unit, LLVMModuleRef module, const char *kind, const char *name)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    g_autofree char *symbol = symbol_name(unit, kind, name);
    LLVMValueRef global = LLVMGetNamedGlobal(module, symbol);
    if (!global) {
        global = LLVMAddGlobal(module, LLVMInt8TypeInContext(context), symbol);
        LLVMSetLinkage(global, LLVMExternalWeakLinkage);
    }
    return global;
}

LLVMValueRef signature_given(const struct unit *unit, LLVMBuilderRef builder, const char *name)
{
    return refer(unit, ir_module_of(builder), "given", name);
}

LLVMValueRef signature_taken(const struct unit *unit, LLVMBuilderRef builder, const char *name)
{
    LLVMValueRef published = refer(unit, ir_module_of(builder), "takes", name);
    g_autofree char *letters = library_letters(name);
    if (!letters) {
        return published;
    }
    LLVMValueRef known = ir_string(ir_module_of(builder), letters);
    return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, published, ""), known, published, "");
}

/* ---- Publishing ---- */

static char letter_of(const struct unit *unit, LLVMModuleRef module, LLVMValueRef holder, unsigned index,
                      LLVMTypeRef type)
{
    if (ir_has_attribute(holder, index, "byval") || ir_has_attribute(holder, index, "sret")) {
        return SIGNATURE_UNSUPPORTED;
    }
    bool is_unsigned = ir_has_attribute(holder, index, "zeroext");
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return SIGNATURE_VOID;
    case LLVMPointerTypeKind:
        return SIGNATURE_LONG;
    case LLVMFloatTypeKind:
        return SIGNATURE_FLOAT;
    case LLVMDoubleTypeKind:
        return SIGNATURE_DOUBLE;
    case LLVMIntegerTypeKind: {
        unsigned bits = LLVMGetIntTypeWidth(type);
        return bits <= 8    ? (is_unsigned ? SIGNATURE_UNSIGNED_BYTE : SIGNATURE_BYTE)
               : bits <= 16 ? (is_unsigned ? SIGNATURE_UNSIGNED_HALF : SIGNATURE_HALF)
               : bits <= 32 ? SIGNATURE_WORD
               : bits <= 64 ? SIGNATURE_LONG
                            : SIGNATURE_UNSUPPORTED;
    }
    case LLVMVectorTypeKind:
        if (LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMFloatTypeKind && LLVMGetVectorSize(type) == 4) {
            return SIGNATURE_FLOATS;
        }
        return ir_bytes(module, type) == sizeof(struct swemu_register) && host_has_wide_registers(unit)
                   ? SIGNATURE_VECTOR
                   : SIGNATURE_UNSUPPORTED;
    default:
        return SIGNATURE_UNSUPPORTED;
    }
}

/* Of a function or a call. NULL if no signature means the same. */
static char *describe(const struct unit *unit, LLVMModuleRef module, LLVMValueRef holder)
{
    bool is_call = !LLVMIsAFunction(holder);
    LLVMTypeRef type = is_call ? LLVMGetCalledFunctionType(holder) : LLVMGlobalGetValueType(holder);
    unsigned count = is_call ? LLVMGetNumArgOperands(holder) : LLVMCountParams(holder);
    GString *letters = g_string_new(NULL);
    g_string_append_c(letters,
                      letter_of(unit, module, holder, LLVMAttributeReturnIndex, LLVMGetReturnType(type)));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef argument = is_call ? LLVMGetOperand(holder, i) : LLVMGetParam(holder, i);
        g_string_append_c(letters, letter_of(unit, module, holder, i + 1, LLVMTypeOf(argument)));
    }
    bool usual = strspn(letters->str, "vl") == letters->len && count <= CALL_REGISTERS + CALL_SLOTS;
    if (!is_call && LLVMIsFunctionVarArg(type)) {
        g_string_append_c(letters, SIGNATURE_REST);
    }
    return g_string_free(letters, usual);
}

struct uses {
    LLVMValueRef call;
    bool address_taken;
};

static void find_uses(LLVMValueRef value, struct uses *uses)
{
    IR_EACH_USER (user, value) {
        if (ir_is_call(user) && LLVMGetCalledValue(user) == value) {
            uses->call = user;
        } else if (LLVMIsAConstantExpr(user)) {
            find_uses(user, uses);
        } else {
            uses->address_taken |= !LLVMIsABlockAddress(user);
        }
    }
}

static void publish(const struct unit *unit, LLVMValueRef function, const char *letters)
{
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    g_autofree char *symbol =
        symbol_name(unit, LLVMIsDeclaration(function) ? "given" : "takes", ir_name(function));
    if (!LLVMGetNamedGlobal(module, symbol)) {
        LLVMValueRef text =
            LLVMConstStringInContext(LLVMGetModuleContext(module), letters, strlen(letters), false);
        LLVMValueRef global = ir_define(module, symbol, text);
        LLVMSetGlobalConstant(global, true);
        LLVMSetLinkage(global, LLVMWeakAnyLinkage);
        LLVMSetVisibility(global, LLVMHiddenVisibility);
    }
}

static void list_by_address(LLVMValueRef function, const char *letters)
{
    LLVMModuleRef module = LLVMGetGlobalParent(function);
    LLVMValueRef fields[] = {function, ir_string(module, letters)};
    LLVMValueRef entry = LLVMConstStructInContext(LLVMGetModuleContext(module), fields, 2, false);
    ir_define_in(module, SWEMU_SIGNATURES_SECTION, "swemu.signature", entry);
}

/* Leaves out C++ names, which assembly does not use, and the master's loose declarations of slave functions.
 */
static bool may_meet_assembly(const struct unit *unit, LLVMValueRef function)
{
    const char *name = ir_name(function);
    bool across =
        unit->side == SIDE_MASTER && LLVMIsDeclaration(function) && name != signature_plain_name(name);
    return !across && !LLVMGetIntrinsicID(function) && !g_str_has_prefix(name, "_Z") &&
           !g_str_has_prefix(name, "__gxx") && !g_str_has_prefix(name, "swemu") &&
           LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage;
}

void signatures_publish(const struct unit *unit, LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module) {
        if (!may_meet_assembly(unit, function)) {
            continue;
        }
        struct uses uses = {0};
        find_uses(function, &uses);
        /* An old-style declaration says nothing of the arguments, but a call does. */
        bool vague = LLVMIsDeclaration(function) && LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
        g_autofree char *letters = describe(unit, module, vague && uses.call ? uses.call : function);
        if (letters && !ir_is_static(function) && (!vague || uses.call)) {
            publish(unit, function, letters);
        }
        if (letters && uses.address_taken && !vague) {
            list_by_address(function, letters);
        }
    }
}
