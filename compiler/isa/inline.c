/* Replaces each asm statement by the IR of its instructions. Real programs get their constraints wrong, so
 * every operand is copied to a register of its own, where the statement may do with it what it likes. */
#include "compiler/diagnostic.h"
#include "compiler/isa/flow.h"
#include "compiler/isa/isa.h"
#include "compiler/isa/signature.h"
#include "compiler/isa/syntax.h"
#include "compiler/isa/template.h"

#include <string.h>

/* The integer type of a value's size, or of a register's if that is not a scalar's. */
static LLVMTypeRef bits_of(const struct emitter *emitter, LLVMTypeRef type)
{
    return LLVMIntTypeInContext(emitter->context, ir_bytes(emitter->module, type) * 8);
}

/* Whether a shape has this type, so that registers take it as it is. */
static bool find_shape(const struct emitter *emitter, LLVMTypeRef type, enum shape *shape)
{
    for (*shape = 0; *shape <= SHAPE_OCTA; ++*shape) {
        if (shape_type(emitter->context, *shape) == type) {
            return true;
        }
    }
    return false;
}

/* A structure or union goes to its register as plain bits. */
static LLVMTypeRef pointee_type(const struct emitter *emitter, const struct binding *binding)
{
    uint64_t bytes = ir_bytes(emitter->module, binding->pointee);
    bool aggregate = LLVMGetTypeKind(binding->pointee) == LLVMStructTypeKind;
    bool fits = bytes > 0 && bytes <= LANES * sizeof(int64_t) && (bytes & (bytes - 1)) == 0;
    return aggregate && fits ? bits_of(emitter, binding->pointee) : binding->pointee;
}

static bool fits_register(const struct emitter *emitter, LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind && kind != LLVMX86_FP80TypeKind &&
           ir_bytes(emitter->module, type) <= LANES * sizeof(int64_t);
}

static void write_operand(struct emitter *emitter, int number, LLVMValueRef value)
{
    LLVMBuilderRef builder = emitter->builder;
    LLVMTypeRef type = LLVMTypeOf(value);
    enum shape shape = SHAPE_LONG;
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
        value = LLVMBuildPtrToInt(builder, value, shape_type(emitter->context, SHAPE_LONG), "");
    } else if (!find_shape(emitter, type, &shape)) {
        value = LLVMBuildZExtOrBitCast(builder, value, bits_of(emitter, type), "");
        value = LLVMBuildZExtOrBitCast(builder, value, shape_type(emitter->context, SHAPE_OCTA), "");
    }
    emitter_write(emitter, number, value);
}

static LLVMValueRef read_operand(struct emitter *emitter, int number, LLVMTypeRef type)
{
    LLVMBuilderRef builder = emitter->builder;
    enum shape shape = SHAPE_LONG;
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
        return LLVMBuildIntToPtr(builder, emitter_read(emitter, number, SHAPE_LONG), type, "");
    }
    if (find_shape(emitter, type, &shape)) {
        return emitter_read(emitter, number, shape);
    }
    LLVMValueRef bits = emitter_read(emitter, number, SHAPE_OCTA);
    return LLVMBuildTruncOrBitCast(
        builder, LLVMBuildTruncOrBitCast(builder, bits, bits_of(emitter, type), ""), type, "");
}

/* The type of the call's nth result. */
static LLVMTypeRef result_type(LLVMValueRef call, unsigned index)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, index) : type;
}

static bool check_operands(const struct emitter *emitter, struct listing *listing, LLVMValueRef call,
                           const struct template *template)
{
    if (LLVMGetInstructionOpcode(call) != LLVMCall) {
        return listing_fail(listing, "'asm goto' is not supported");
    }
    if (template->bindings->len > REGISTER_COUNT - REGISTER_OPERANDS) {
        return listing_fail(listing, "an asm statement can have at most 30 operands");
    }
    for (unsigned i = 0, results = 0; i < template->bindings->len; i++) {
        const struct binding *binding = &g_array_index(template->bindings, struct binding, i);
        LLVMTypeRef type = binding->pointee    ? pointee_type(emitter, binding)
                           : binding->argument ? LLVMTypeOf(binding->argument)
                                               : result_type(call, results++);
        if (!fits_register(emitter, type)) {
            return listing_fail(listing, "operand %u of this asm statement has a type that no register holds",
                                i);
        }
    }
    return true;
}

static bool names_stack_pointer(const struct listing *listing)
{
    for (size_t i = 0; i < listing->code->len; i++) {
        const struct instruction *instruction = listing_instruction(listing, i);
        bool named = instruction->address.number == REGISTER_SP;
        for (int j = 0; j < MAX_SOURCES; j++) {
            named |= instruction->sources[j].number == REGISTER_SP;
        }
        if (named) {
            return true;
        }
    }
    return false;
}

/* The host's stack is not laid out like the machine's, so a statement may only ask where it is. */
static bool check_stack_use(struct listing *listing)
{
    for (size_t i = 0; i < listing->code->len; i++) {
        const struct instruction *instruction = listing_instruction(listing, i);
        bool accesses = instruction->opcode->operation != OPERATION_INTEGER;
        if (instruction->destination == REGISTER_SP ||
            (accesses && instruction->address.number == REGISTER_SP)) {
            return listing_fail(listing,
                                "an asm statement may read $sp, but neither change it nor reach memory "
                                "through it: use an operand, or an assembly file");
        }
    }
    return true;
}

static void enter(struct emitter *emitter, const struct template *template)
{
    for (unsigned i = 0; i < template->bindings->len; i++) {
        const struct binding *binding = &g_array_index(template->bindings, struct binding, i);
        int number = REGISTER_OPERANDS + (binding->tied_to >= 0 ? binding->tied_to : (int)i);
        emitter_write(emitter, number, LLVMConstNull(shape_type(emitter->context, SHAPE_DOUBLES)));
        if (binding->pointee && !binding->output) {
            LLVMTypeRef type = pointee_type(emitter, binding);
            write_operand(emitter, number, ir_load(emitter->builder, type, binding->argument, 1));
        } else if (binding->argument && !binding->pointee) {
            write_operand(emitter, number, binding->argument);
        }
    }
    if (names_stack_pointer(emitter->listing)) {
        LLVMValueRef level = ir_int32(emitter->context, 0);
        LLVMTypeRef pointer = ir_pointer_type(emitter->context);
        write_operand(emitter, REGISTER_SP,
                      ir_call_intrinsic(emitter->builder, "llvm.frameaddress", pointer, &level, 1));
    }
}

static void leave(struct emitter *emitter, LLVMValueRef call, const struct template *template)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef result = NULL;
    for (unsigned i = 0, results = 0; i < template->bindings->len; i++) {
        const struct binding *binding = &g_array_index(template->bindings, struct binding, i);
        if (binding->pointee && binding->output) {
            LLVMValueRef value =
                read_operand(emitter, REGISTER_OPERANDS + (int)i, pointee_type(emitter, binding));
            ir_store(emitter->builder, value, binding->argument, 1);
        }
        if (binding->argument) {
            continue;
        }
        LLVMValueRef value = read_operand(emitter, REGISTER_OPERANDS + (int)i, result_type(call, results));
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            value = LLVMBuildInsertValue(emitter->builder, result ? result : LLVMGetPoison(type), value,
                                         results++, "");
        }
        result = value;
    }
    if (result) {
        LLVMReplaceAllUsesWith(call, result);
    }
}

struct ending {
    struct emitter *emitter;
    LLVMBasicBlockRef rest;
};

static void reach_end(void *context, size_t index)
{
    (void)index;
    const struct ending *ending = context;
    LLVMBuildBr(ending->emitter->builder, ending->rest);
}

static bool has_branches(const struct listing *listing)
{
    for (size_t i = 0; i + 1 < listing->code->len; i++) {
        if (listing_instruction(listing, i)->opcode->flow != FLOW_NEXT) {
            return true;
        }
    }
    return false;
}

static void replace(struct emitter *emitter, LLVMValueRef call, const struct template *template)
{
    const struct listing *listing = emitter->listing;
    ir_position_before(emitter->builder, call);
    if (has_branches(listing)) {
        LLVMPositionBuilderAtEnd(emitter->builder, ir_split_before(call));
        enter(emitter, template);
        struct ending ending = {emitter, LLVMGetInstructionParent(call)};
        struct path *path = path_new(listing, 0);
        path_emit(path, emitter, &(struct flow_client){.transfer = reach_end, .context = &ending});
        path_free(path);
        ir_position_before(emitter->builder, call);
    } else {
        enter(emitter, template);
        emitter->may_poll = false;
        for (size_t i = 0; i + 1 < listing->code->len; i++) {
            emitter_select(emitter, listing_instruction(listing, i));
            emitter_execute(emitter);
        }
    }
    leave(emitter, call, template);
    registers_settle(emitter->registers, emitter->builder);
    LLVMInstructionEraseFromParent(call);
}

static bool in_system_header(const char *file)
{
    return (g_str_has_prefix(file, "/usr/") || g_str_has_prefix(file, "/opt/")) && strstr(file, "/include/");
}

/* An empty statement is there to hold the optimiser back. It can stay, if the host has registers for it. */
static bool suits_the_host(const struct emitter *emitter, LLVMValueRef call, const struct template *template)
{
    const char *text = template->text->str;
    bool suits = syntax_at_end(&text);
    for (unsigned i = 0, results = 0; suits && i < template->bindings->len; i++) {
        const struct binding *binding = &g_array_index(template->bindings, struct binding, i);
        LLVMTypeRef type = binding->argument ? LLVMTypeOf(binding->argument) : result_type(call, results++);
        suits = ir_bytes(emitter->module, binding->pointee ? binding->pointee : type) <= sizeof(int64_t);
    }
    return suits || template->for_the_host;
}

static void emit_compiler_barrier(struct emitter *emitter, LLVMValueRef call)
{
    ir_position_before(emitter->builder, call);
    LLVMBuildFence(emitter->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
}

static bool lower_statement(struct emitter *emitter, LLVMValueRef call, unsigned serial)
{
    emitter->place = ir_place_of(call);
    struct origin origin = {*emitter->place.file ? emitter->place.file : emitter->unit->path,
                            emitter->place.line};
    struct template *template = template_new(call, serial);
    struct listing *listing = listing_new(emitter->unit->side, false, origin);
    emitter->listing = listing;
    bool stays = suits_the_host(emitter, call, template);
    bool ours = !stays && listing_parse(listing, template->text->str, template->text->len) &&
                check_operands(emitter, listing, call, template) && check_stack_use(listing);
    if (ours) {
        if (listing->code->len == 1) {
            emit_compiler_barrier(emitter, call);
        }
        replace(emitter, call, template);
    }
    bool done = ours || stays || in_system_header(origin.file) || listing_report(listing);
    listing_free(listing);
    template_free(template);
    return done;
}

static bool is_assembly(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return (opcode == LLVMCall || opcode == LLVMCallBr) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
}

bool isa_lower_inline(const struct unit *unit, LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct emitter emitter = {
        .unit = unit, .context = context, .module = module, .builder = LLVMCreateBuilderInContext(context)};
    bool done = true;
    unsigned serial = 0;
    signatures_publish(unit, module);
    IR_EACH_FUNCTION(function, module)
    {
        g_autoptr(GPtrArray) instructions = ir_instructions(function);
        emitter.function = function;
        emitter.registers = registers_new(function, true);
        for (unsigned i = 0; i < instructions->len; i++) {
            if (is_assembly(instructions->pdata[i])) {
                done &= lower_statement(&emitter, instructions->pdata[i], serial++);
            }
        }
        registers_free(emitter.registers);
    }
    LLVMDisposeBuilder(emitter.builder);
    return done;
}
