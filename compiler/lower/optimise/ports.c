/* Keeps the mesh's ports in registers. In the plain body it also answers most polls of them in line. */
#include "compiler/lower/optimise/passes.h"

#include "abi/hooks.h"
#include "abi/profile_hooks.h"
#include "compiler/isa/isa.h"
#include "compiler/lower/target.h"

#include <string.h>

enum {
    WORD_BYTES = 8,
    UNKNOWN_OFFSET = -1,
};

static const int64_t promoted[] = {
    offsetof(struct swemu_ports, in[SWEMU_ROW].next), offsetof(struct swemu_ports, in[SWEMU_COLUMN].next),
    offsetof(struct swemu_ports, out[SWEMU_ROW].next), offsetof(struct swemu_ports, out[SWEMU_COLUMN].next)};

static void inline_status(LLVMBuilderRef builder, LLVMValueRef call, int direction)
{
    LLVMTypeRef word = LLVMTypeOf(call);
    LLVMValueRef result = ir_local(ir_function_of(call), word, "is_empty");
    ir_position_before(builder, call);
    LLVMValueRef next = isa_load_port(builder, offsetof(struct swemu_ports, in[direction].next));
    LLVMValueRef end = isa_load_port(builder, offsetof(struct swemu_ports, in[direction].end));
    LLVMValueRef is_used_up = LLVMBuildICmp(builder, LLVMIntEQ, next, end, "");
    ir_store(builder, LLVMConstNull(word), result, WORD_BYTES);
    LLVMValueRef answer = ir_load(builder, word, result, WORD_BYTES);
    LLVMReplaceAllUsesWith(call, answer);

    ir_if_rarely(builder, is_used_up, answer);
    LLVMValueRef branch = LLVMGetUser(LLVMGetFirstUse(is_used_up)); /* this one is not rare */
    LLVMSetMetadata(branch, ir_metadata_kind(branch, "prof"), NULL);
    LLVMValueRef state = isa_load_port(builder, offsetof(struct swemu_ports, status[direction].state));
    state = ir_load(builder, word, state, WORD_BYTES);
    LLVMSetOrdering(state, LLVMAtomicOrderingMonotonic);
    LLVMValueRef if_empty = isa_port(builder, offsetof(struct swemu_ports, status[direction].state_if_empty));
    LLVMValueRef has_batch =
        LLVMBuildICmp(builder, LLVMIntNE, state, ir_load(builder, word, if_empty, WORD_BYTES), "");
    LLVMValueRef one = LLVMConstInt(word, 1, false);
    LLVMValueRef countdown = isa_port(builder, offsetof(struct swemu_ports, status[direction].countdown));
    LLVMValueRef left = LLVMBuildSub(builder, ir_load(builder, word, countdown, WORD_BYTES), one, "");
    ir_store(builder, left, countdown, WORD_BYTES);
    LLVMValueRef is_due = LLVMBuildICmp(builder, LLVMIntSLT, left, LLVMConstNull(word), "");
    LLVMValueRef must_ask = LLVMBuildOr(builder, has_batch, is_due, "");

    LLVMValueRef last = ir_store(builder, one, result, WORD_BYTES);
    ir_if_rarely(builder, must_ask, LLVMGetNextInstruction(last));
    LLVMInstructionRemoveFromParent(call);
    LLVMInsertIntoBuilder(builder, call);
    ir_add_attribute(call, LLVMAttributeFunctionIndex, "cold");
    ir_store(builder, call, result, WORD_BYTES);
}

/* Answers most questions whether a receive queue is empty in line. */
static void inline_statuses(LLVMModuleRef module)
{
    LLVMValueRef hook = LLVMGetNamedFunction(module, "swemu_read_csr");
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    for (LLVMUseRef use = hook ? LLVMGetFirstUse(hook) : NULL; use; use = LLVMGetNextUse(use)) {
        if (LLVMIsACallInst(LLVMGetUser(use)) && LLVMIsAConstantInt(LLVMGetOperand(LLVMGetUser(use), 0))) {
            g_ptr_array_add(calls, LLVMGetUser(use));
        }
    }
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    EACH_POINTER (LLVMValueRef, call, calls) {
        int64_t direction = LLVMConstIntGetSExtValue(LLVMGetOperand(call, 0)) - SWEMU_CSR_EMPTY;
        if (direction == SWEMU_ROW || direction == SWEMU_COLUMN) {
            ir_after_locals(ir_function_of(call));
            inline_status(builder, call, (int)direction);
        }
    }
}

static bool mentions(LLVMValueRef value, LLVMValueRef ports)
{
    bool found = value == ports;
    bool is_made_of_others = LLVMIsAConstant(value) && !LLVMIsAGlobalValue(value);
    for (int i = 0; is_made_of_others && !found && i < LLVMGetNumOperands(value); i++) {
        found = !LLVMValueIsBasicBlock(LLVMGetOperand(value, i)) && mentions(LLVMGetOperand(value, i), ports);
    }
    return found;
}

static int64_t offset_in(LLVMValueRef address, LLVMValueRef ports)
{
    bool is_byte_offset = LLVMIsAConstantExpr(address) && LLVMGetConstOpcode(address) == LLVMGetElementPtr &&
                          LLVMGetOperand(address, 0) == ports && LLVMGetNumOperands(address) == 2 &&
                          LLVMGetGEPSourceElementType(address) == LLVMInt8TypeInContext(ir_context_of(ports));
    return address == ports ? 0
           : is_byte_offset ? LLVMConstIntGetSExtValue(LLVMGetOperand(address, 1))
                            : UNKNOWN_OFFSET;
}

/* The offset of the one word of the ports that an instruction loads or stores. */
static int64_t offset_accessed(LLVMValueRef instruction, LLVMValueRef ports)
{
    if (!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction)) {
        return UNKNOWN_OFFSET;
    }
    LLVMValueRef value = LLVMIsALoadInst(instruction) ? instruction : LLVMGetOperand(instruction, 0);
    return ir_bytes(LLVMGetGlobalParent(ports), LLVMTypeOf(value)) == WORD_BYTES
               ? offset_in(ir_address_of(instruction), ports)
               : UNKNOWN_OFFSET;
}

/* The optimiser may have merged a get from the row with one from the column, through a choice of addresses.
 * And after an invoke there is no one place to load again. */
static bool can_promote(LLVMValueRef function, LLVMValueRef ports)
{
    bool uses_ports = false;
    IR_EACH_INSTRUCTION_OF (instruction, function) {
        if (LLVMIsAInvokeInst(instruction) || LLVMIsACallBrInst(instruction)) {
            return false;
        }
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            if (!LLVMValueIsBasicBlock(operand) && mentions(operand, ports)) {
                if (offset_accessed(instruction, ports) == UNKNOWN_OFFSET) {
                    return false;
                }
                uses_ports = true;
            }
        }
    }
    return uses_ports;
}

/* A word of one of the runtime's variables. */
struct runtime_word {
    LLVMValueRef variable;
    int64_t offset;
    LLVMTypeRef type;
    bool is_plain_port;
};

static bool may_reach_runtime(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) && !ir_is_pure(instruction);
}

static bool is_plain_inbox(struct runtime_word word)
{
    return word.is_plain_port && word.offset >= (int64_t)offsetof(struct swemu_ports, in);
}

/* In a plain run, sending leaves the receiving ports alone, and so does receiving from the other direction.
 */
static bool may_change(LLVMValueRef instruction, struct runtime_word word)
{
    if (!may_reach_runtime(instruction) || !is_plain_inbox(word)) {
        return may_reach_runtime(instruction);
    }
    const char *name = ir_callee_name(instruction);
    if (strcmp(name, "swemu_mesh_receive") == 0 && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0))) {
        return word.offset == promoted[LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0))];
    }
    return strcmp(name, "swemu_mesh_send") != 0;
}

static void load_into(LLVMBuilderRef builder, LLVMValueRef local, struct runtime_word word)
{
    LLVMValueRef address = ir_offset(builder, word.variable, word.offset);
    ir_store(builder, ir_load(builder, word.type, address, WORD_BYTES), local, WORD_BYTES);
}

/* Scalar promotion of one word, which LLVM cannot do: for all it knows, any store or call may change it. The
 * word gets a local, for mem2reg. A call has it loaded again. Stores go to both places, since the watchdog
 * may read the word at any time. Only the core itself reads its inbox, so that is written back just before
 * calls and returns. */
static void promote(LLVMBuilderRef builder, LLVMValueRef function, struct runtime_word word)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    LLVMValueRef local = ir_local(function, word.type, "next");
    ir_position_at_entry(builder, ir_after_locals(function));
    load_into(builder, local, word);
    EACH_POINTER (LLVMValueRef, instruction, instructions) {
        if (is_plain_inbox(word) && (may_reach_runtime(instruction) || LLVMIsAReturnInst(instruction))) {
            ir_position_before(builder, instruction);
            ir_store(builder, ir_load(builder, word.type, local, WORD_BYTES),
                     ir_offset(builder, word.variable, word.offset), WORD_BYTES);
        }
        if (may_change(instruction, word)) {
            ir_position_before(builder, LLVMGetNextInstruction(instruction));
            load_into(builder, local, word);
        } else if (offset_accessed(instruction, word.variable) != word.offset) {
            continue;
        } else if (LLVMIsALoadInst(instruction)) {
            LLVMSetOperand(instruction, 0, local);
        } else if (is_plain_inbox(word)) {
            LLVMSetOperand(instruction, 1, local);
        } else {
            ir_position_before(builder, instruction);
            ir_store(builder, LLVMGetOperand(instruction, 0), local, WORD_BYTES);
        }
    }
}

void ports_optimise(const struct chip *chip, LLVMModuleRef module)
{
    if (!(chip->features & CHIP_HAS_MESH)) {
        return;
    }
    inline_statuses(module);
    LLVMValueRef ports = LLVMGetNamedGlobal(module, "swemu_ports");
    if (!ports) {
        return;
    }
    /* A helper such as a wait point's seldom calls the runtime, and only then must the ports be in memory. */
    target_run_passes(NULL, module, "always-inline");
    LLVMTypeRef pointer = ir_pointer_type(LLVMGetModuleContext(module));
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    IR_EACH_FUNCTION (function, module) {
        if (can_promote(function, ports)) {
            for (size_t i = 0; i < G_N_ELEMENTS(promoted); i++) {
                promote(builder, function, (struct runtime_word){ports, promoted[i], pointer, true});
            }
        }
    }
}

bool ports_optimise_observed(LLVMModuleRef module)
{
    LLVMValueRef ports = LLVMGetNamedGlobal(module, "swemu_ports");
    LLVMValueRef meter = LLVMGetNamedGlobal(module, "swemu_meter");
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMTypeRef pointer = ir_pointer_type(context);
    const struct runtime_word words[] = {
        {meter, offsetof(struct swemu_meter, ticks), LLVMInt64TypeInContext(context), false},
        {meter, offsetof(struct swemu_meter, next_logged), pointer, false},
        {ports, promoted[SWEMU_ROW], pointer, false},
        {ports, promoted[SWEMU_COLUMN], pointer, false},
    };
    g_auto(LLVMBuilderRef) builder = LLVMCreateBuilderInContext(context);
    bool has_locals = false;
    IR_EACH_FUNCTION (function, module) {
        if (ports && can_promote(function, ports) && (!meter || can_promote(function, meter))) {
            for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
                if (words[i].variable) {
                    promote(builder, function, words[i]);
                }
            }
            has_locals = true;
        }
    }
    return has_locals;
}
