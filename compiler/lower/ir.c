#include "compiler/lower/ir.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

static LLVMContextRef context_of(LLVMValueRef value)
{
    return LLVMGetTypeContext(LLVMTypeOf(value));
}

GPtrArray *ir_instructions(LLVMValueRef function)
{
    GPtrArray *instructions = g_ptr_array_new();
    IR_EACH_BLOCK (block, function) {
        IR_EACH_INSTRUCTION (instruction, block) {
            g_ptr_array_add(instructions, instruction);
        }
    }
    return instructions;
}

const char *ir_name(LLVMValueRef value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

uint64_t ir_bytes(LLVMModuleRef module, LLVMTypeRef type)
{
    return LLVMTypeIsSized(type) ? LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type) : 0;
}

LLVMValueRef ir_function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

bool ir_is_aggregate(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind || LLVMGetTypeKind(type) == LLVMStructTypeKind;
}

bool ir_is_static(LLVMValueRef global)
{
    return LLVMGetLinkage(global) == LLVMInternalLinkage || LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

bool ir_is_replaceable(LLVMValueRef global)
{
    return LLVMGetLinkage(global) == LLVMWeakAnyLinkage || LLVMGetLinkage(global) == LLVMLinkOnceAnyLinkage;
}

bool ir_is_fixed_local(LLVMValueRef value)
{
    return LLVMIsAAllocaInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 0)) &&
           LLVMGetInstructionParent(value) == LLVMGetEntryBasicBlock(ir_function_of(value));
}

uint64_t ir_local_bytes(LLVMValueRef fixed_local)
{
    return ir_bytes(LLVMGetGlobalParent(ir_function_of(fixed_local)), LLVMGetAllocatedType(fixed_local)) *
           LLVMConstIntGetZExtValue(LLVMGetOperand(fixed_local, 0));
}

void ir_rename(LLVMValueRef value, const char *name)
{
    LLVMSetValueName2(value, name, strlen(name));
}

static LLVMValueRef strip(LLVMValueRef pointer, bool arithmetic)
{
    /* Unreachable code may hold an instruction that is its own operand. */
    for (int depth = 0; depth < 100; depth++) {
        LLVMOpcode opcode =
            LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : LLVMGetInstructionOpcode(pointer);
        bool per_thread = LLVMIsAIntrinsicInst(pointer) &&
                          g_str_has_prefix(ir_name(LLVMGetCalledValue(pointer)), "llvm.threadlocal.address");
        if (opcode != LLVMBitCast && !per_thread && !(arithmetic && opcode == LLVMGetElementPtr)) {
            break;
        }
        pointer = LLVMGetOperand(pointer, 0);
    }
    return pointer;
}

LLVMValueRef ir_strip_casts(LLVMValueRef pointer)
{
    return strip(pointer, false);
}

LLVMValueRef ir_base_object(LLVMValueRef pointer)
{
    return strip(pointer, true);
}

LLVMValueRef ir_callee(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) && !LLVMIsAInvokeInst(instruction)) {
        return NULL;
    }
    return LLVMIsAFunction(ir_strip_casts(LLVMGetCalledValue(instruction)));
}

const char *ir_callee_name(LLVMValueRef instruction)
{
    LLVMValueRef callee = ir_callee(instruction);
    return callee ? ir_name(callee) : "";
}

void ir_erase_calls(LLVMModuleRef module, const char *prefix)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (!g_str_has_prefix(ir_name(function), prefix)) {
            continue;
        }
        for (LLVMUseRef use; (use = LLVMGetFirstUse(function));) {
            LLVMInstructionEraseFromParent(LLVMGetUser(use));
        }
        LLVMDeleteFunction(function);
    }
}

static const char *intern(const char *text, unsigned length)
{
    g_autofree char *copy = g_strndup(length ? text : "", length);
    return g_intern_string(copy);
}

struct ir_place ir_place_of(LLVMValueRef value)
{
    if (LLVMIsAInstruction(value) && LLVMGetDebugLocLine(value) == 0) {
        value = ir_function_of(value);
    }
    unsigned file_length = 0;
    unsigned directory_length = 0;
    const char *file = LLVMGetDebugLocFilename(value, &file_length);
    const char *directory = LLVMGetDebugLocDirectory(value, &directory_length);
    return (struct ir_place){intern(file, file_length), intern(directory, directory_length),
                             LLVMGetDebugLocLine(value)};
}

/* 0 for an attribute that this release of LLVM does not have. */
static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool ir_has_attribute(LLVMValueRef function_or_call, LLVMAttributeIndex index, const char *name)
{
    unsigned kind = attribute_kind(name);
    if (kind == 0) {
        return false;
    }
    return LLVMIsAFunction(function_or_call)
               ? LLVMGetEnumAttributeAtIndex(function_or_call, index, kind) != NULL
               : LLVMGetCallSiteEnumAttribute(function_or_call, index, kind) != NULL;
}

void ir_add_attribute(LLVMValueRef function_or_call, LLVMAttributeIndex index, const char *name)
{
    unsigned kind = attribute_kind(name);
    if (kind == 0) {
        return;
    }
    LLVMAttributeRef attribute = LLVMCreateEnumAttribute(context_of(function_or_call), kind, 0);
    if (LLVMIsAFunction(function_or_call)) {
        LLVMAddAttributeAtIndex(function_or_call, index, attribute);
    } else {
        LLVMAddCallSiteAttribute(function_or_call, index, attribute);
    }
}

void ir_remove_attribute(LLVMValueRef function_or_call, LLVMAttributeIndex index, const char *name)
{
    if (!ir_has_attribute(function_or_call, index, name)) {
        return;
    }
    if (LLVMIsAFunction(function_or_call)) {
        LLVMRemoveEnumAttributeAtIndex(function_or_call, index, attribute_kind(name));
    } else {
        LLVMRemoveCallSiteEnumAttribute(function_or_call, index, attribute_kind(name));
    }
}

void ir_copy_attributes(LLVMValueRef function, LLVMValueRef function_or_call, LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(function, index);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count + 1);
    LLVMGetAttributesAtIndex(function, index, attributes);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMIsAFunction(function_or_call)) {
            LLVMAddAttributeAtIndex(function_or_call, index, attributes[i]);
        } else {
            LLVMAddCallSiteAttribute(function_or_call, index, attributes[i]);
        }
    }
}

void ir_set_option(LLVMValueRef function, const char *key, const char *value)
{
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(context_of(function), key, strlen(key), value, strlen(value)));
}

static unsigned metadata_kind(LLVMValueRef instruction, const char *name)
{
    return LLVMGetMDKindIDInContext(context_of(instruction), name, strlen(name));
}

static void set_metadata(LLVMValueRef instruction, const char *name, LLVMMetadataRef *operands, size_t count)
{
    LLVMContextRef context = context_of(instruction);
    LLVMSetMetadata(instruction, metadata_kind(instruction, name),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, operands, count)));
}

void ir_mark(LLVMValueRef instruction, const char *name)
{
    set_metadata(instruction, name, NULL, 0);
}

bool ir_is_marked(LLVMValueRef instruction, const char *name)
{
    return LLVMGetMetadata(instruction, metadata_kind(instruction, name)) != NULL;
}

LLVMTypeRef ir_pointer_type(LLVMContextRef context)
{
    return LLVMPointerType(LLVMInt8TypeInContext(context), 0);
}

LLVMValueRef ir_int32(LLVMContextRef context, int64_t value)
{
    return LLVMConstInt(LLVMInt32TypeInContext(context), (uint32_t)value, false);
}

LLVMValueRef ir_int64(LLVMContextRef context, int64_t value)
{
    return LLVMConstInt(LLVMInt64TypeInContext(context), (uint64_t)value, false);
}

static LLVMValueRef private_constant(LLVMModuleRef module, const char *name, LLVMValueRef value)
{
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

LLVMValueRef ir_constant(LLVMModuleRef module, LLVMValueRef value)
{
    return LLVMConstPointerCast(private_constant(module, "swemu.constant", value),
                                ir_pointer_type(LLVMGetModuleContext(module)));
}

LLVMValueRef ir_string(LLVMModuleRef module, const char *text)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    if (!text) {
        return LLVMConstNull(ir_pointer_type(context));
    }
    LLVMValueRef characters = LLVMConstStringInContext(context, text, strlen(text), false);
    g_autofree char *name = g_strdup_printf("swemu.string.%x", g_str_hash(text));
    LLVMValueRef global = LLVMGetNamedGlobal(module, name);
    if (!global || LLVMGetInitializer(global) != characters) {
        global = private_constant(module, name, characters);
        LLVMSetAlignment(global, 1);
    }
    return LLVMConstPointerCast(global, ir_pointer_type(context));
}

LLVMValueRef ir_variable_record(LLVMModuleRef module, const char *name, struct ir_place place,
                                const char *overlay, uint32_t flags)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    bool relative = place.directory && place.file[0] != '\0' && !g_path_is_absolute(place.file);
    g_autofree char *path = g_build_filename(relative ? place.directory : "", place.file, NULL);
    LLVMValueRef members[] = {ir_string(module, name), ir_string(module, path), ir_string(module, overlay),
                              ir_int32(context, place.line), ir_int32(context, flags)};
    return ir_constant(module, LLVMConstStructInContext(context, members, G_N_ELEMENTS(members), false));
}

LLVMValueRef ir_runtime_variable(LLVMModuleRef module, const char *name, uint64_t bytes, bool per_thread)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef global = LLVMGetNamedGlobal(module, name);
    if (!global) {
        global = LLVMAddGlobal(module, LLVMArrayType(LLVMInt8TypeInContext(context), bytes), name);
        LLVMSetThreadLocalMode(global, per_thread ? LLVMInitialExecTLSModel : LLVMNotThreadLocal);
    }
    return LLVMConstPointerCast(global, ir_pointer_type(context));
}

LLVMModuleRef ir_module_of(LLVMBuilderRef builder)
{
    return LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
}

void ir_position_before(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(ir_function_of(instruction));
    if (!location && subprogram) {
        location = LLVMDIBuilderCreateDebugLocation(context_of(instruction),
                                                    LLVMDISubprogramGetLine(subprogram), 0, subprogram, NULL);
    }
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, location);
}

static LLVMTypeRef type_of_letter(LLVMContextRef context, char letter)
{
    switch (letter) {
    case 'i':
        return LLVMInt32TypeInContext(context);
    case 'l':
        return LLVMInt64TypeInContext(context);
    case 'p':
        return ir_pointer_type(context);
    default:
        g_assert(letter == 'v');
        return LLVMVoidTypeInContext(context);
    }
}

static LLVMValueRef convert(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind) {
        return LLVMBuildPointerCast(builder, value, type, "");
    }
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
        return LLVMBuildIntToPtr(builder, value, type, "");
    }
    return LLVMBuildIntCast2(builder, value, type, LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 1, "");
}

LLVMValueRef ir_call_hook(LLVMBuilderRef builder, const char *name, const char *signature,
                          const LLVMValueRef *arguments)
{
    enum {
        MOST_ARGUMENTS = 12
    };
    LLVMModuleRef module = ir_module_of(builder);
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef types[MOST_ARGUMENTS];
    LLVMValueRef values[MOST_ARGUMENTS];
    unsigned count = strlen(signature) - 1;
    g_assert(count <= MOST_ARGUMENTS);
    for (unsigned i = 0; i < count; i++) {
        types[i] = type_of_letter(context, signature[i + 1]);
        values[i] = convert(builder, arguments[i], types[i]);
    }
    LLVMTypeRef type = LLVMFunctionType(type_of_letter(context, signature[0]), types, count, false);
    LLVMValueRef hook = LLVMGetNamedFunction(module, name);
    if (!hook) {
        hook = LLVMAddFunction(module, name, type);
        ir_add_attribute(hook, LLVMAttributeFunctionIndex, "nounwind");
    }
    hook = LLVMConstPointerCast(hook, LLVMPointerType(type, 0));
    LLVMValueRef call = LLVMBuildCall2(builder, type, hook, values, count, "");
    ir_add_attribute(call, LLVMAttributeFunctionIndex, "nomerge");
    return call;
}

LLVMValueRef ir_call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef overload,
                               LLVMValueRef *arguments, unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    g_assert(id != 0);
    LLVMValueRef intrinsic =
        LLVMGetIntrinsicDeclaration(ir_module_of(builder), id, &overload, overload ? 1 : 0);
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(intrinsic), intrinsic, arguments, count, "");
}

LLVMValueRef ir_offset(LLVMBuilderRef builder, LLVMValueRef address, int64_t bytes)
{
    LLVMContextRef context = context_of(address);
    LLVMValueRef index = ir_int64(context, bytes);
    return LLVMBuildGEP2(builder, LLVMInt8TypeInContext(context),
                         convert(builder, address, ir_pointer_type(context)), &index, 1, "");
}

LLVMValueRef ir_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef address, unsigned alignment)
{
    LLVMValueRef load =
        LLVMBuildLoad2(builder, type, convert(builder, address, LLVMPointerType(type, 0)), "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef ir_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef address, unsigned alignment)
{
    LLVMValueRef store =
        LLVMBuildStore(builder, value, convert(builder, address, LLVMPointerType(LLVMTypeOf(value), 0)));
    LLVMSetAlignment(store, alignment);
    return store;
}

LLVMValueRef ir_local(LLVMValueRef function, LLVMTypeRef type, const char *name)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context_of(function));
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef local = LLVMBuildAlloca(builder, type, name);
    LLVMDisposeBuilder(builder);
    return local;
}

/* `builder` has no debug location, so the instruction keeps its own. */
static void insert_keeping_name(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    g_autofree char *name = g_strdup(ir_name(instruction));
    LLVMInsertIntoBuilderWithName(builder, instruction, name);
}

LLVMValueRef ir_after_locals(LLVMValueRef function)
{
    LLVMValueRef after = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (ir_is_fixed_local(after)) {
        after = LLVMGetNextInstruction(after);
    }
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context_of(function));
    LLVMPositionBuilderBefore(builder, after);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    for (LLVMValueRef instruction = after, next; instruction; instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        if (ir_is_fixed_local(instruction)) {
            LLVMInstructionRemoveFromParent(instruction);
            insert_keeping_name(builder, instruction);
        }
    }
    LLVMDisposeBuilder(builder);
    return after;
}

LLVMBasicBlockRef ir_split_before(LLVMValueRef instruction)
{
    LLVMContextRef context = context_of(instruction);
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(context, tail, "");
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, head);
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != instruction;) {
        LLVMInstructionRemoveFromParent(first);
        insert_keeping_name(builder, first);
    }

    /* Replacing a block also rewrites its successors' phis, unless it seems to have no successors. */
    LLVMPositionBuilderAtEnd(builder, tail);
    LLVMValueRef disguise = LLVMBuildUnreachable(builder);
    LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(tail), LLVMBasicBlockAsValue(head));
    LLVMInstructionEraseFromParent(disguise);
    LLVMDisposeBuilder(builder);
    return head;
}

/* The C interface cannot change a phi's blocks, so this builds it anew. */
static void reroute_phi(LLVMBuilderRef builder, LLVMValueRef phi, LLVMBasicBlockRef from,
                        LLVMBasicBlockRef through)
{
    LLVMPositionBuilderBefore(builder, phi);
    LLVMValueRef rerouted = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
    bool seen = false;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        if (block != from) {
            LLVMAddIncoming(rerouted, &value, &block, 1);
        } else if (!seen) {
            LLVMAddIncoming(rerouted, &value, &through, 1);
            seen = true;
        }
    }
    LLVMReplaceAllUsesWith(phi, rerouted);
    LLVMInstructionEraseFromParent(phi);
}

LLVMValueRef ir_split_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
    LLVMContextRef context = context_of(terminator);
    LLVMBasicBlockRef through = LLVMInsertBasicBlockInContext(context, from, "");
    LLVMMoveBasicBlockAfter(through, from);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
        if (LLVMGetSuccessor(terminator, i) == to) {
            LLVMSetSuccessor(terminator, i, through);
        }
    }
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    for (LLVMValueRef phi = LLVMGetFirstInstruction(to), next; LLVMIsAPHINode(phi); phi = next) {
        next = LLVMGetNextInstruction(phi);
        reroute_phi(builder, phi, from, through);
    }
    ir_position_before(builder, terminator);
    LLVMPositionBuilderAtEnd(builder, through);
    LLVMValueRef branch = LLVMBuildBr(builder, to);
    LLVMDisposeBuilder(builder);
    return branch;
}

void ir_weigh_rarely(LLVMValueRef branch)
{
    LLVMContextRef context = context_of(branch);
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(context, "branch_weights", strlen("branch_weights")),
                                 LLVMValueAsMetadata(ir_int32(context, 1)),
                                 LLVMValueAsMetadata(ir_int32(context, 2000))};
    set_metadata(branch, "prof", weights, G_N_ELEMENTS(weights));
}

void ir_if_rarely(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef instruction)
{
    LLVMBasicBlockRef head = ir_split_before(instruction);
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef rare = LLVMInsertBasicBlockInContext(context_of(instruction), tail, "");
    ir_position_before(builder, instruction);
    LLVMPositionBuilderAtEnd(builder, head);
    ir_weigh_rarely(LLVMBuildCondBr(builder, condition, rare, tail));
    LLVMPositionBuilderAtEnd(builder, rare);
    LLVMPositionBuilderBefore(builder, LLVMBuildBr(builder, tail));
}
