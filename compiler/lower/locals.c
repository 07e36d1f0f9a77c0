#include "compiler/lower/locals.h"

#include "engine/chip.h"

#include <llvm-c/DebugInfo.h>
#include <llvm/Config/llvm-config.h>
#include <string.h>

#define HOLD_FUNCTION "swemu_hold"
#define SHADOW_NAME "swemu.shadow"
#define NUMBER_SIGN '#'
#define MAX_ZEROED_VECTORS 4

/* Operand 1 is the parent of a lexical block, and the name of a variable. */
static LLVMValueRef second_operand(LLVMContextRef context, LLVMMetadataRef node)
{
    LLVMValueRef value = LLVMMetadataAsValue(context, node);
    g_autofree LLVMValueRef *operands = g_new(LLVMValueRef, LLVMGetMDNodeNumOperands(value));
    LLVMGetMDNodeOperands(value, operands);
    return operands[1];
}

LLVMMetadataRef locals_outer_scope(LLVMContextRef context, LLVMMetadataRef scope)
{
    LLVMMetadataKind kind = LLVMGetMetadataKind(scope);
    if (kind != LLVMDILexicalBlockMetadataKind && kind != LLVMDILexicalBlockFileMetadataKind) {
        return NULL;
    }
    return LLVMValueAsMetadata(second_operand(context, scope));
}

struct local *locals_find(const GPtrArray *locals, LLVMValueRef alloca)
{
    const char *sign = strchr(ir_name(alloca), NUMBER_SIGN);
    uint64_t number = sign ? g_ascii_strtoull(sign + 1, NULL, 10) : UINT64_MAX;
    return number < locals->len ? locals->pdata[number] : NULL;
}

/* Maps allocas to their variables in the debug information. */
static GHashTable *find_declarations(LLVMValueRef function)
{
    GHashTable *declarations = g_hash_table_new(NULL, NULL);
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
#if LLVM_VERSION_MAJOR >= 22
            for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
                 record = LLVMGetNextDbgRecord(record)) {
                if (LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare) {
                    g_hash_table_insert(declarations, LLVMDbgVariableRecordGetValue(record, 0),
                                        LLVMDbgVariableRecordGetVariable(record));
                }
            }
#else
            if (LLVMIsADbgDeclareInst(instruction) &&
                LLVMGetMDNodeNumOperands(LLVMGetOperand(instruction, 0)) == 1) {
                LLVMValueRef address = NULL;
                LLVMGetMDNodeOperands(LLVMGetOperand(instruction, 0), &address);
                g_hash_table_insert(declarations, address,
                                    LLVMValueAsMetadata(LLVMGetOperand(instruction, 1)));
            }
#endif
        }
    }
    return declarations;
}

/* Without a declaration, the earliest use stands in for it: normally that is the lifetime marker. */
static void describe_from_uses(struct local *local, LLVMValueRef alloca)
{
    LLVMValueRef earliest = alloca;
    IR_EACH_USE (use, alloca) {
        unsigned line = LLVMGetDebugLocLine(LLVMGetUser(use));
        if (line != 0 && (LLVMGetDebugLocLine(earliest) == 0 || line < LLVMGetDebugLocLine(earliest))) {
            earliest = LLVMGetUser(use);
        }
    }
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(earliest);
    local->name = g_intern_string(ir_name(alloca));
    local->place = ir_place_of(earliest);
    local->scope = location ? LLVMDILocationGetScope(location) : NULL;
}

static struct local *describe(LLVMValueRef alloca, LLVMMetadataRef declaration)
{
    struct local *local = g_new0(struct local, 1);
    local->function = g_intern_string(ir_name(ir_function_of(alloca)));
    local->variable_length = !ir_is_fixed_local(alloca);
    local->aggregate = ir_is_aggregate(LLVMGetAllocatedType(alloca)) ||
                       LLVMGetOperand(alloca, 0) != ir_int32(ir_context_of(alloca), 1);
    describe_from_uses(local, alloca);
    LLVMValueRef name = declaration ? second_operand(ir_context_of(alloca), declaration) : NULL;
    if (name) {
        unsigned length = 0;
        const char *text = LLVMGetMDString(name, &length);
        g_autofree char *copy = g_strndup(text, length);
        local->name = g_intern_string(copy);
        local->declared = true;
        local->place.line = LLVMDIVariableGetLine(declaration);
        local->scope = LLVMDIVariableGetScope(declaration);
    }
    return local;
}

/* A union around a vector, as dma_desc_u is, counts as that vector. So does an array of a few vectors, which
 * the vendor's compiler keeps in registers: an unset one holds some value there, and not LLVM's undef. */
static bool starts_at_zero(const struct local *local, LLVMTypeRef type)
{
    if (local->variable_length) {
        return false;
    }
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        return LLVMGetArrayLength(type) <= MAX_ZEROED_VECTORS &&
               LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMVectorTypeKind;
    }
    return !local->aggregate ||
           (LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type) == 1 &&
            LLVMGetTypeKind(LLVMStructGetTypeAtIndex(type, 0)) == LLVMVectorTypeKind);
}

static void describe_function(LLVMValueRef function, GPtrArray *locals, LLVMBuilderRef builder)
{
    g_autoptr(GHashTable) declarations = find_declarations(function);
    LLVMPositionBuilderBefore(builder, ir_after_locals(function));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    for (unsigned i = 0; i < instructions->len; i++) {
        LLVMValueRef alloca = LLVMIsAAllocaInst(instructions->pdata[i]);
        /* A translated assembly file accounts for its own frame. */
        if (!alloca || ir_is_marked(alloca, "swemu.frame")) {
            continue;
        }
        struct local *local = describe(alloca, g_hash_table_lookup(declarations, alloca));
        g_autofree char *name = g_strdup_printf("%s%c%u.", local->name, NUMBER_SIGN, locals->len);
        ir_rename(alloca, name);
        g_ptr_array_add(locals, local);

        LLVMTypeRef type = LLVMGetAllocatedType(alloca);
        local->zeroed = starts_at_zero(local, type);
        if (local->zeroed) {
            ir_store(builder, LLVMConstNull(type), alloca, LLVMGetAlignment(alloca));
        }
        if (local->variable_length || ir_local_bytes(alloca) >= CHIP_VECTOR_BYTES) {
            LLVMSetAlignment(alloca, MAX(LLVMGetAlignment(alloca), CHIP_VECTOR_BYTES));
        }
    }
}

GPtrArray *locals_describe(LLVMModuleRef module)
{
#if LLVM_VERSION_MAJOR == 19 || LLVM_VERSION_MAJOR == 20
    /* These releases have no way to read declarations in their newer form. */
    LLVMSetIsNewDbgInfoFormat(module, false);
#endif
    GPtrArray *locals = g_ptr_array_new_with_free_func(g_free);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    IR_EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function)) {
            describe_function(function, locals, builder);
        }
    }
    LLVMDisposeBuilder(builder);
    ir_erase_calls(module, "llvm.lifetime.");
#if LLVM_VERSION_MAJOR == 19 || LLVM_VERSION_MAJOR == 20
    LLVMSetIsNewDbgInfoFormat(module, true);
#endif
    return locals;
}

/* The loads and stores of a variable that is used in no other way; else NULL. */
static GPtrArray *plain_accesses(LLVMValueRef alloca)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    IR_EACH_USE (use, alloca) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsABitCastInst(user) && !LLVMGetFirstUse(user)) {
            continue; /* left over from a lifetime marker */
        }
        bool accessed =
            LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != alloca);
        if (!accessed || LLVMGetVolatile(user)) {
            return NULL;
        }
        g_ptr_array_add(accesses, user);
    }
    return g_steal_pointer(&accesses);
}

/* The alloca that the debug information names becomes the shadow, and a new one does its work. */
static void add_shadow(LLVMBuilderRef builder, LLVMValueRef alloca, const GPtrArray *accesses)
{
    ir_rename(alloca, SHADOW_NAME);
    LLVMValueRef working = ir_local(ir_function_of(alloca), LLVMGetAllocatedType(alloca), "");
    LLVMSetAlignment(working, LLVMGetAlignment(alloca));
    for (unsigned i = 0; i < accesses->len; i++) {
        LLVMValueRef access = accesses->pdata[i];
        LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0, working);
        if (LLVMIsAStoreInst(access)) {
            LLVMPositionBuilderBefore(builder, access);
            LLVMValueRef store =
                ir_store(builder, LLVMGetOperand(access, 0), alloca, LLVMGetAlignment(access));
            LLVMSetVolatile(store, true);
        }
    }
}

void locals_add_shadows(LLVMModuleRef module, const GPtrArray *locals)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    IR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function)) {
            continue;
        }
        IR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function)) {
            const struct local *local =
                ir_is_fixed_local(instruction) ? locals_find(locals, instruction) : NULL;
            g_autoptr(GPtrArray) accesses =
                local && local->declared && !local->aggregate ? plain_accesses(instruction) : NULL;
            if (accesses) {
                add_shadow(builder, instruction, accesses);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}

bool locals_is_shadow_store(LLVMValueRef instruction)
{
    return LLVMIsAStoreInst(instruction) &&
           g_str_has_prefix(ir_name(LLVMGetOperand(instruction, 1)), SHADOW_NAME);
}

void locals_drop_shadows(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module) {
        g_autoptr(GPtrArray) instructions = ir_instructions(function);
        for (unsigned i = 0; i < instructions->len; i++) {
            if (locals_is_shadow_store(instructions->pdata[i])) {
                LLVMInstructionEraseFromParent(instructions->pdata[i]);
            }
        }
    }
}

void locals_hold_arrays(LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    IR_EACH_FUNCTION (function, module) {
        /* The helpers of swemu's own headers have no debug information. */
        if (LLVMIsDeclaration(function) || !LLVMGetSubprogram(function)) {
            continue;
        }
        ir_position_before(builder, ir_after_locals(function));
        IR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(function)) {
            if (ir_is_fixed_local(instruction) &&
                LLVMGetTypeKind(LLVMGetAllocatedType(instruction)) == LLVMArrayTypeKind) {
                ir_call_hook(builder, HOLD_FUNCTION, "vp", &instruction);
            }
        }
    }
    LLVMDisposeBuilder(builder);
}

void locals_release_arrays(LLVMModuleRef module)
{
    ir_erase_calls(module, HOLD_FUNCTION);
}
