/* Writes a function's plan into its code: additions to the meter and to counters, and the table that says
 * what the counters mean. It adds no branch and few calls, so that the optimiser can still hoist and
 * vectorise. */
#include "compiler/observe/cost/cost.h"

#include "abi/hooks.h"
#include "abi/profile_hooks.h"
#include "compiler/ir/marks.h"
#include "compiler/observe/observe.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum {
    WORD_BYTES = 8,
};
#define METER_FIELD(name) (offsetof(struct swemu_meter, name) / WORD_BYTES)

struct cost_writer {
    const struct chip_costs *costs;
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef word;
    LLVMValueRef meter;
    unsigned alias_kind;
    LLVMValueRef program_tag, meter_tag, counter_tag;
    GHashTable *strings; /* from a path or a name to its constant */
    GHashTable *names;   /* from variable_names */

    /* Of the current function. */
    LLVMValueRef function;
    LLVMValueRef counters, ldm_start, ldm_bytes;
    GArray *rows;
    unsigned counter_count;
    GHashTable *awaited; /* the words that its loops wait for */
};

/* A TBAA tag, which tells the optimiser that the meter, the counters and the program's data never overlap. */
static LLVMValueRef new_alias_tag(LLVMContextRef context, const char *name)
{
    LLVMMetadataRef root_name = LLVMMDStringInContext2(context, "swemu", strlen("swemu"));
    LLVMMetadataRef zero = LLVMValueAsMetadata(LLVMConstNull(LLVMInt64TypeInContext(context)));
    LLVMMetadataRef fields[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                                LLVMMDNodeInContext2(context, &root_name, 1), zero};
    LLVMMetadataRef type = LLVMMDNodeInContext2(context, fields, 3);
    return LLVMMetadataAsValue(context,
                               LLVMMDNodeInContext2(context, (LLVMMetadataRef[]){type, type, zero}, 3));
}

static void add_to(struct cost_writer *writer, LLVMValueRef words, unsigned index, LLVMValueRef amount)
{
    LLVMValueRef offset = ir_int64(writer->context, index);
    LLVMValueRef address = LLVMBuildInBoundsGEP2(writer->builder, writer->word, words, &offset, 1, "");
    LLVMValueRef old = LLVMBuildLoad2(writer->builder, writer->word, address, "");
    LLVMValueRef store =
        LLVMBuildStore(writer->builder, LLVMBuildAdd(writer->builder, old, amount, ""), address);
    LLVMValueRef tag = words == writer->meter ? writer->meter_tag : writer->counter_tag;
    LLVMSetMetadata(old, writer->alias_kind, tag);
    LLVMSetMetadata(store, writer->alias_kind, tag);
}

static unsigned new_counter(struct cost_writer *writer, LLVMValueRef amount)
{
    add_to(writer, writer->counters, writer->counter_count, amount);
    return writer->counter_count++;
}

static const char *path_of(LLVMMetadataRef scope)
{
    LLVMMetadataRef file = scope ? LLVMDIScopeGetFile(scope) : NULL;
    if (!file) {
        return "";
    }
    unsigned bytes;
    const char *text = LLVMDIFileGetFilename(file, &bytes);
    g_autofree char *name = g_strndup(text ? text : "", bytes);
    text = LLVMDIFileGetDirectory(file, &bytes);
    g_autofree char *directory = g_strndup(text ? text : "", bytes);
    g_autofree char *path = g_canonicalize_filename(name, g_path_is_absolute(directory) ? directory : NULL);
    return g_intern_string(path);
}

/* Finds the user's line, outside any of our own inline functions. Returns false if there is none. */
static bool locate(LLVMValueRef instruction, struct swemu_cost *row)
{
    LLVMMetadataRef at = LLVMInstructionGetDebugLoc(instruction);
    for (; at; at = LLVMDILocationGetInlinedAt(at)) {
        const char *path = path_of(LLVMDILocationGetScope(at));
        bool ours = strstr(path, "/lib/swemu/include/") || g_str_has_prefix(path, "/usr/include/");
        if (!ours && LLVMDILocationGetLine(at)) {
            row->file = path;
            row->line = LLVMDILocationGetLine(at);
            return true;
        }
    }
    return false;
}

/* The optimiser drops the line of what it moves or merges. Such an instruction takes the line of a user or a
 * neighbour. */
static struct swemu_cost row_for(const struct cost_writer *writer, LLVMValueRef instruction)
{
    struct swemu_cost row = {0};
    LLVMUseRef use = LLVMGetFirstUse(instruction);
    if (locate(instruction, &row) || (use && locate(LLVMGetUser(use), &row))) {
        return row;
    }
    for (LLVMValueRef next = instruction; next; next = LLVMGetNextInstruction(next)) {
        if (locate(next, &row)) {
            return row;
        }
    }
    LLVMMetadataRef subprogram = LLVMGetSubprogram(writer->function);
    row.file = path_of(subprogram);
    row.line = subprogram ? LLVMDISubprogramGetLine(subprogram) : 0;
    return row;
}

static void add_row(struct cost_writer *writer, struct swemu_cost row)
{
    for (unsigned i = writer->rows->len; i-- > 0;) {
        struct swemu_cost *old = &g_array_index(writer->rows, struct swemu_cost, i);
        if (old->counter < row.counter) {
            break;
        }
        if (old->counter == row.counter && old->file == row.file && old->line == row.line) {
            old->ticks += row.ticks;
            old->flops += row.flops;
            old->scalar_flops += row.scalar_flops;
            old->loads += row.loads;
            old->stores += row.stores;
            old->bytes += row.bytes;
            old->divisions += row.divisions;
            old->divide_ticks += row.divide_ticks;
            return;
        }
    }
    g_array_append_val(writer->rows, row);
}

static LLVMValueRef base_of(LLVMValueRef address)
{
    LLVMValueRef base = without_casts(ir_base_object(address));
    return base == address ? base : base_of(base);
}

/* 1 if the address is in main memory, otherwise 0. */
static LLVMValueRef is_direct(struct cost_writer *writer, LLVMValueRef address)
{
    LLVMValueRef base = base_of(address);
    if (LLVMIsAGlobalVariable(base) && !LLVMIsDeclaration(base)) {
        const char *section = LLVMGetSection(base);
        return ir_int64(writer->context, !section || !g_str_has_prefix(section, SWEMU_LDM_SECTION));
    }
    LLVMBuilderRef builder = writer->builder;
    bool fixed = LLVMIsAAllocaInst(base) || LLVMIsAGlobalVariable(base);
    LLVMValueRef offset = LLVMBuildPtrToInt(builder, fixed ? base : address, writer->word, "");
    offset = LLVMBuildSub(builder, offset, writer->ldm_start, "");
    return LLVMBuildZExt(builder, LLVMBuildICmp(builder, LLVMIntUGE, offset, writer->ldm_bytes, ""),
                         writer->word, "");
}

static void count_direct(struct cost_writer *writer, LLVMValueRef instruction, LLVMValueRef address,
                         bool store, LLVMValueRef times, unsigned bytes)
{
    LLVMValueRef direct = is_direct(writer, address);
    if (LLVMIsAConstant(direct) && LLVMIsNull(direct)) {
        return;
    }
    LLVMValueRef count = LLVMBuildMul(writer->builder, direct, times, "");
    add_to(writer, writer->meter, store ? METER_FIELD(stores) : METER_FIELD(loads), count);
    struct swemu_cost row = row_for(writer, instruction);
    row.counter = new_counter(writer, count);
    row.variable = variable_of(writer->names, address);
    row.loads = !store;
    row.stores = store;
    row.bytes = bytes;
    add_row(writer, row);
}

static void write_block_operation(struct cost_writer *writer, LLVMValueRef call, bool copies)
{
    LLVMBuilderRef builder = writer->builder;
    LLVMValueRef bytes = LLVMBuildIntCast2(builder, LLVMGetOperand(call, 2), writer->word, false, "");
    bytes = LLVMBuildAdd(builder, bytes, ir_int64(writer->context, WORD_BYTES - 1), "");
    LLVMValueRef words = LLVMBuildUDiv(builder, bytes, ir_int64(writer->context, WORD_BYTES), "");
    struct swemu_cost row = row_for(writer, call);
    row.counter = new_counter(writer, words);
    row.ticks = TICKS(copies ? writer->costs->copy_word_cycles : writer->costs->fill_word_cycles);
    add_row(writer, row);
    add_to(writer, writer->meter, METER_FIELD(ticks),
           LLVMBuildMul(builder, words, ir_int64(writer->context, row.ticks), ""));
    count_direct(writer, call, LLVMGetOperand(call, 0), true, words, WORD_BYTES);
    if (copies) {
        count_direct(writer, call, LLVMGetOperand(call, 1), false, words, WORD_BYTES);
    }
}

static bool has_kind(LLVMValueRef value, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == kind;
}

/* A call that lacks a prototype may have any arguments. */
static bool is_block_operation(LLVMValueRef call, bool copies)
{
    return (copies ? is_copy_call : is_fill_call)(ir_callee_name(call)) && LLVMGetNumArgOperands(call) >= 3 &&
           has_kind(LLVMGetOperand(call, 0), LLVMPointerTypeKind) &&
           (!copies || has_kind(LLVMGetOperand(call, 1), LLVMPointerTypeKind)) &&
           has_kind(LLVMGetOperand(call, 2), LLVMIntegerTypeKind);
}

static void write_access(struct cost_writer *writer, const struct superblock *superblock, LLVMValueRef access)
{
    bool store = LLVMIsAStoreInst(access);
    LLVMValueRef address = ir_address_of(access);
    LLVMValueRef value = store ? LLVMGetOperand(access, 0) : access;
    bool is_data = has_kind(value, LLVMDoubleTypeKind) || has_kind(value, LLVMFloatTypeKind) ||
                   has_kind(value, LLVMHalfTypeKind) || has_kind(value, LLVMVectorTypeKind);
    /* The wait analysis has marked the loads of flags. A store may end a wait in another file. */
    bool is_flag = store ? LLVMGetVolatile(access) && !is_data
                         : ir_is_marked(access, WAIT_MARK) || ir_is_marked(access, FLAG_READ_MARK);
    bool synchronises = is_flag || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic ||
                        g_hash_table_contains(writer->awaited, without_casts(address));
    LLVMSetMetadata(access, writer->alias_kind, writer->program_tag);
    if (synchronises) {
        ir_call_hook(writer->builder, store ? "swemu_timed_store" : "swemu_timed_load", "vp", &address);
    }
    if (!superblock->waits) {
        unsigned bytes = ir_bytes(writer->module, LLVMTypeOf(value));
        count_direct(writer, access, address, store, ir_int64(writer->context, 1), bytes);
    }
}

/* The table's figures are for a vector of doubles, but a compiled vector may have more lanes or fewer. */
static unsigned flops_of(const struct chip_costs *costs, const struct machine_op *op)
{
    unsigned flops = costs->operations[op->operation].flops;
    if (!has_kind(op->instruction, LLVMVectorTypeKind)) {
        return flops;
    }
    unsigned table_lanes = costs->operations[OPERATION_VECTOR].flops;
    return flops * LLVMGetVectorSize(LLVMTypeOf(op->instruction)) / table_lanes;
}

/* Square roots do not count, since no multiplication replaces them. Assembly does not tell the two apart. */
static bool is_division(const struct machine_op *op)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(op->instruction);
    if (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem) {
        return op->stall_cycles > 0; /* one by a constant is a multiplication already */
    }
    return (op->operation == OPERATION_FLOAT_DIVIDE || op->operation == OPERATION_VECTOR_DIVIDE) &&
           (opcode == LLVMFDiv || strcmp(ir_callee_name(op->instruction), INSTRUCTION_MARK) == 0);
}

static void write_ops(struct cost_writer *writer, const struct superblock *superblock)
{
    if (!superblock->ops->len) {
        return;
    }
    ir_position_before(writer->builder, g_array_index(superblock->ops, struct machine_op, 0).instruction);
    unsigned counter = new_counter(writer, ir_int64(writer->context, 1));
    unsigned charged = 0;
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < superblock->ops->len; i++) {
        const struct machine_op *op = &g_array_index(superblock->ops, struct machine_op, i);
        struct swemu_cost row = row_for(writer, op->instruction);
        row.counter = counter;
        row.ticks = op->ticks;
        bool is_first_copy = g_hash_table_add(counted, op->instruction);
        row.divisions = is_first_copy && is_division(op);
        row.divide_ticks = is_division(op) ? op->ticks : 0;
        row.flops = is_first_copy ? flops_of(writer->costs, op) : 0;
        row.scalar_flops =
            row.flops <= writer->costs->operations[OPERATION_FLOAT_FUSED].flops ? row.flops : 0;
        add_row(writer, row);
        unsigned until = op->cycle + op->stall_cycles;
        if (op->event && until > charged) {
            ir_position_before(writer->builder, op->instruction);
            add_to(writer, writer->meter, METER_FIELD(ticks),
                   ir_int64(writer->context, TICKS(until - charged)));
            charged = until;
        }
    }
    ir_position_before(writer->builder,
                       LLVMGetBasicBlockTerminator(superblock->blocks->pdata[superblock->blocks->len - 1]));
    add_to(writer, writer->meter, METER_FIELD(ticks),
           ir_int64(writer->context, TICKS(superblock->cycles - charged) / superblock->copies));
}

static void write_superblock(struct cost_writer *writer, const struct cost_plan *plan,
                             const struct superblock *superblock)
{
    g_autoptr(GPtrArray) live = live_instructions(plan, superblock);
    write_ops(writer, superblock);
    for (unsigned i = 0; i < live->len; i++) {
        LLVMValueRef instruction = live->pdata[i];
        ir_position_before(writer->builder, instruction);
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
            write_access(writer, superblock, instruction);
        } else if (is_block_operation(instruction, true) || is_block_operation(instruction, false)) {
            write_block_operation(writer, instruction, is_block_operation(instruction, true));
        }
    }
}

/* `text` is interned, or NULL. */
static LLVMValueRef shared_string(struct cost_writer *writer, const char *text)
{
    if (!g_hash_table_contains(writer->strings, text)) {
        g_hash_table_insert(writer->strings, (gpointer)text, ir_string(writer->module, text));
    }
    return g_hash_table_lookup(writer->strings, text);
}

/* The function's struct swemu_costs. */
static LLVMValueRef write_table(struct cost_writer *writer)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (unsigned i = 0; i < writer->rows->len; i++) {
        const struct swemu_cost *row = &g_array_index(writer->rows, struct swemu_cost, i);
        uint32_t numbers[] = {row->line,  row->counter, row->ticks, row->flops,     row->scalar_flops,
                              row->loads, row->stores,  row->bytes, row->divisions, row->divide_ticks};
        LLVMValueRef fields[2 + G_N_ELEMENTS(numbers)] = {shared_string(writer, row->file),
                                                          shared_string(writer, row->variable)};
        for (size_t field = 0; field < G_N_ELEMENTS(numbers); field++) {
            fields[2 + field] = ir_int32(writer->context, numbers[field]);
        }
        g_ptr_array_add(rows, LLVMConstStructInContext(writer->context, fields, G_N_ELEMENTS(fields), false));
    }
    LLVMValueRef array =
        LLVMConstStructInContext(writer->context, (LLVMValueRef *)rows->pdata, rows->len, false);
    LLVMValueRef fields[] = {ir_constant(writer->module, array), ir_int32(writer->context, writer->rows->len),
                             ir_int32(writer->context, writer->counter_count),
                             LLVMConstNull(ir_pointer_type(writer->context))};
    LLVMValueRef value = LLVMConstStructInContext(writer->context, fields, G_N_ELEMENTS(fields), false);
    LLVMValueRef table = LLVMAddGlobal(writer->module, LLVMTypeOf(value), "swemu.costs");
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    LLVMSetInitializer(table, value);
    return table;
}

/* The optimiser may have marked a function as touching no memory, and now it updates the meter. */
static void drop_memory_attributes(LLVMValueRef callable)
{
    ir_remove_attribute(callable, LLVMAttributeFunctionIndex, "memory");
    ir_remove_attribute(callable, LLVMAttributeFunctionIndex, "speculatable");
}

static void scan_calls(struct cost_writer *writer)
{
    g_hash_table_remove_all(writer->awaited);
    IR_EACH_BLOCK (block, writer->function) {
        IR_EACH_INSTRUCTION (at, block) {
            if (ir_is_call(at) && !LLVMIsAIntrinsicInst(at)) {
                drop_memory_attributes(at);
            }
            if (strcmp(ir_callee_name(at), "swemu_spin") == 0) {
                g_hash_table_add(writer->awaited, without_casts(LLVMGetOperand(at, 0)));
            }
        }
    }
}

static void write_function(struct cost_writer *writer, const struct unit *unit, LLVMValueRef function)
{
    struct cost_plan *plan = cost_plan_function(unit, function);
    writer->function = function;
    writer->counter_count = 0;
    g_array_set_size(writer->rows, 0);
    scan_calls(writer);

    ir_position_before(writer->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef table = LLVMConstNull(ir_pointer_type(writer->context));
    writer->counters = ir_call_hook(writer->builder, "swemu_timed_enter", "pp", &table);
    writer->ldm_start = ir_load(
        writer->builder, writer->word,
        ir_offset(writer->builder, writer->meter, offsetof(struct swemu_meter, ldm_start)), WORD_BYTES);
    writer->ldm_bytes = ir_load(
        writer->builder, writer->word,
        ir_offset(writer->builder, writer->meter, offsetof(struct swemu_meter, ldm_bytes)), WORD_BYTES);
    for (unsigned i = 0; i < plan->superblocks->len; i++) {
        write_superblock(writer, plan, plan->superblocks->pdata[i]);
    }
    LLVMSetOperand(writer->counters, 0, write_table(writer));
    cost_plan_free(plan);
}

void observe_costs(const struct unit *unit, LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct cost_writer writer = {
        .costs = unit->chip->costs,
        .module = module,
        .context = context,
        .builder = LLVMCreateBuilderInContext(context),
        .word = LLVMInt64TypeInContext(context),
        .meter = ir_runtime_variable(module, "swemu_meter", sizeof(struct swemu_meter), true),
        .alias_kind = LLVMGetMDKindIDInContext(context, "tbaa", strlen("tbaa")),
        .program_tag = new_alias_tag(context, "program"),
        .meter_tag = new_alias_tag(context, "meter"),
        .counter_tag = new_alias_tag(context, "counter"),
        .names = variable_names(module),
        .strings = g_hash_table_new(NULL, NULL),
        .rows = g_array_new(FALSE, FALSE, sizeof(struct swemu_cost)),
        .awaited = g_hash_table_new(NULL, NULL),
    };

    IR_EACH_FUNCTION (function, module) {
        const char *name = ir_name(function);
        if (!LLVMGetIntrinsicID(function) && !is_math_call(name)) {
            drop_memory_attributes(function);
        }
        if (!LLVMIsDeclaration(function) && !g_str_has_prefix(name, "swemu.")) {
            write_function(&writer, unit, function);
        }
    }
    ir_erase_calls(module, INSTRUCTION_MARK);
    LLVMDisposeBuilder(writer.builder);
    g_hash_table_unref(writer.strings);
    g_hash_table_unref(writer.names);
    g_hash_table_unref(writer.awaited);
    g_array_unref(writer.rows);
}
