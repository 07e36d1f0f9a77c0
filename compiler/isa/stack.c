#include "compiler/isa/stack.h"

#include "compiler/isa/semantics.h"

enum {
    TRACKED = 32,
    FRAME_ALIGNMENT = 64,
};

struct fact {
    enum {
        UNKNOWN,
        CONSTANT,
        ON_STACK
    } kind; /* on the stack, `value` counts from the $sp of the entry */
    uint64_t value;
};

struct state {
    struct fact registers[TRACKED];
};

static struct fact register_fact(const struct state *state, int number)
{
    return number < TRACKED ? state->registers[number] : (struct fact){UNKNOWN, 0};
}

static struct fact source_fact(const struct state *state, const struct operand *source)
{
    return source->kind == OPERAND_REGISTER ? register_fact(state, source->number)
                                            : (struct fact){CONSTANT, (uint64_t)source->value.number};
}

static struct fact sum(struct fact a, struct fact b)
{
    if (a.kind == UNKNOWN || b.kind == UNKNOWN || (a.kind == ON_STACK && b.kind == ON_STACK)) {
        return (struct fact){UNKNOWN, 0};
    }
    return (struct fact){MAX(a.kind, b.kind), a.value + b.value};
}

static struct fact address_fact(const struct state *state, const struct instruction *instruction, int shift)
{
    const struct operand *address = &instruction->address;
    bool plain =
        address->kind != OPERAND_NONE && !address->value.plus && instruction->relocation == RELOCATION_NONE;
    struct fact offset = {plain ? CONSTANT : UNKNOWN, (uint64_t)address->value.number << shift};
    return sum(register_fact(state, address->number), offset);
}

static struct fact result_fact(const struct state *state, const struct instruction *instruction)
{
    const struct opcode *opcode = instruction->opcode;
    struct fact a = source_fact(state, &instruction->sources[0]);
    struct fact b = source_fact(state, &instruction->sources[1]);
    bool keeps_lane = opcode->shape == SHAPE_LONG || opcode->shape == SHAPE_DOUBLES;
    if (opcode->emit == emit_address) {
        return instruction->address.kind == OPERAND_NONE ? a
                                                         : address_fact(state, instruction, opcode->variant);
    }
    if (opcode->emit == emit_move && keeps_lane) {
        return a;
    }
    if (opcode->emit == emit_binary && opcode->shape == SHAPE_LONG && opcode->variant == LLVMAdd) {
        return sum(a, b);
    }
    if (opcode->emit == emit_binary && opcode->shape == SHAPE_LONG && opcode->variant == LLVMSub &&
        b.kind == CONSTANT) {
        return sum(a, (struct fact){CONSTANT, 0 - b.value});
    }
    bool has_zero = (a.kind == CONSTANT && a.value == 0) || (b.kind == CONSTANT && b.value == 0);
    if (opcode->emit == emit_logic && opcode->variant == TRUTH_OR && has_zero) {
        return sum(a, b);
    }
    return (struct fact){UNKNOWN, 0};
}

static void note_depth(struct stack_use *use, struct fact fact)
{
    if (fact.kind == ON_STACK && (int64_t)fact.value < 0) {
        use->bytes = MAX(use->bytes, 0 - fact.value);
    }
}

static void step(struct state *state, const struct instruction *instruction, struct stack_use *use)
{
    enum operation operation = instruction->opcode->operation;
    if (operation != OPERATION_INTEGER && instruction->opcode->flow == FLOW_NEXT) {
        struct fact address = address_fact(state, instruction, 0);
        note_depth(use, address);
        if (address.kind == ON_STACK && (int64_t)address.value >= 0) {
            uint64_t bytes = instruction->opcode->shape <= SHAPE_DOUBLE ? 8 : 32;
            use->bytes_above = MAX(use->bytes_above, (address.value & -8) + bytes);
        }
    }
    use->unbalanced |= instruction->opcode->flow == FLOW_END && state->registers[REGISTER_SP].value != 0;
    if (instruction->destination < REGISTER_ZERO) {
        state->registers[instruction->destination] = result_fact(state, instruction);
    }
    if (instruction->opcode->flow == FLOW_CALL) {
        static const int results[] = {REGISTER_RESULT, REGISTER_RETURN, REGISTER_CALLEE};
        for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
            state->registers[results[i]].kind = UNKNOWN;
        }
    }
    if (instruction->destination == REGISTER_SP) {
        note_depth(use, state->registers[REGISTER_SP]);
        use->varies |= state->registers[REGISTER_SP].kind != ON_STACK;
    }
}

/* Merges what one way into a block knows with what the others do. Returns whether that changed. */
static bool merge(GHashTable *states, size_t index, const struct state *incoming)
{
    struct state *state = g_hash_table_lookup(states, GSIZE_TO_POINTER(index));
    if (!state) {
        g_hash_table_insert(states, GSIZE_TO_POINTER(index), g_memdup2(incoming, sizeof *incoming));
        return true;
    }
    bool changed = false;
    for (int i = 0; i < TRACKED; i++) {
        struct fact *fact = &state->registers[i];
        if (fact->kind != UNKNOWN &&
            (fact->kind != incoming->registers[i].kind || fact->value != incoming->registers[i].value)) {
            fact->kind = UNKNOWN;
            changed = true;
        }
    }
    return changed;
}

struct stack_use stack_measure(const struct path *path)
{
    struct stack_use use = {0};
    g_autoptr(GHashTable) states = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) successors = g_array_new(FALSE, FALSE, sizeof(size_t));
    struct state state = {.registers = {[REGISTER_SP] = {ON_STACK, 0}, [REGISTER_ZERO] = {CONSTANT, 0}}};
    GQueue work = G_QUEUE_INIT;
    merge(states, path->entry, &state);
    g_queue_push_tail(&work, GSIZE_TO_POINTER(path->entry));
    while (!g_queue_is_empty(&work)) {
        size_t index = GPOINTER_TO_SIZE(g_queue_pop_head(&work));
        state = *(struct state *)g_hash_table_lookup(states, GSIZE_TO_POINTER(index));
        for (;; index++) {
            const struct instruction *instruction = listing_instruction(path->listing, index);
            step(&state, instruction, &use);
            if (instruction->opcode->flow != FLOW_NEXT || path_starts_block(path, index + 1)) {
                break;
            }
        }
        path_successors(path, index, g_array_set_size(successors, 0));
        for (unsigned i = 0; i < successors->len; i++) {
            size_t successor = g_array_index(successors, size_t, i);
            if (merge(states, successor, &state)) {
                g_queue_push_tail(&work, GSIZE_TO_POINTER(successor));
            }
        }
    }
    return use;
}

LLVMValueRef stack_reserve(struct emitter *emitter, uint64_t bytes_below, uint64_t bytes_above)
{
    uint64_t room = (bytes_below + FRAME_ALIGNMENT - 1) & -FRAME_ALIGNMENT;
    LLVMTypeRef type = LLVMArrayType(LLVMInt8TypeInContext(emitter->context), room + bytes_above);
    LLVMValueRef frame = ir_local(emitter->function, type, "frame");
    LLVMSetAlignment(frame, FRAME_ALIGNMENT);
    ir_mark(frame, "swemu.frame");
    return ir_offset(emitter->builder, frame, (int64_t)room);
}
