/* Writes a function's plan into its code: additions to the meter and to counters, and the table that says
 * what the counters mean. It adds no branch and few calls, so that the optimiser can still hoist and
 * vectorise. */
#include "compiler/observe/cost/cost.h"

#include "abi/hooks.h"
#include "abi/profile_hooks.h"
#include "compiler/ir/loops.h"
#include "compiler/ir/marks.h"
#include "compiler/observe/observe.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define METER_FIELD(name) (offsetof(struct swemu_meter, name) / WORD_BYTES)

struct cost_writer {
    const struct core_costs *costs;
    bool has_cache;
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
    GHashTable *looping; /* its blocks that are in a loop */
    GArray *guarded;
    GArray *cache_accesses;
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
    LLVMValueRef address = ir_offset(writer->builder, words, (int64_t)index * WORD_BYTES);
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

/* 1 if the address is outside the core's own LDM, otherwise 0. */
static LLVMValueRef is_direct(struct cost_writer *writer, LLVMValueRef address)
{
    LLVMValueRef base = base_of(address);
    if (LLVMIsAGlobalVariable(base) && !LLVMIsDeclaration(base)) {
        const char *section = LLVMGetSection(base);
        return ir_int64(writer->context, !section || !g_str_has_prefix(section, SWEMU_LDM_SECTION) ||
                                             strcmp(section, SWEMU_LDM_SHARED_SECTION) == 0);
    }
    LLVMBuilderRef builder = writer->builder;
    bool fixed = LLVMIsAAllocaInst(base) || LLVMIsAGlobalVariable(base);
    LLVMValueRef offset = LLVMBuildPtrToInt(builder, fixed ? base : address, writer->word, "");
    offset = LLVMBuildSub(builder, offset, writer->ldm_start, "");
    return LLVMBuildZExt(builder, LLVMBuildICmp(builder, LLVMIntUGE, offset, writer->ldm_bytes, ""),
                         writer->word, "");
}

/* Calls the runtime's model of the data cache, and returns the first of the access's counters. */
static unsigned ask_cache(struct cost_writer *writer, LLVMValueRef direct, LLVMValueRef address, bool store,
                          LLVMValueRef block_bytes)
{
    LLVMBuilderRef builder = writer->builder;
    unsigned first = writer->counter_count;
    writer->counter_count += SWEMU_OUTCOME_COUNT;
    LLVMValueRef counters = ir_offset(builder, writer->counters, (int64_t)first * WORD_BYTES);
    LLVMValueRef stores = ir_int32(writer->context, store);
    struct guarded_call guarded = {.condition = LLVMBuildIsNotNull(builder, direct, "")};
    guarded.call = block_bytes ? ir_call_hook(builder, "swemu_timed_block", "vllli",
                                              (LLVMValueRef[]){address, block_bytes, counters, stores})
                               : ir_call_hook(builder, "swemu_timed_access", "vlli",
                                              (LLVMValueRef[]){address, counters, stores});
    if (!block_bytes && g_hash_table_contains(writer->looping, LLVMGetInstructionParent(guarded.call))) {
        struct cache_access access = {guarded.call, guarded.condition, counters, store};
        g_array_append_val(writer->cache_accesses, access);
    } else {
        g_array_append_val(writer->guarded, guarded);
    }
    return first;
}

/* For one access of `bytes`, or for as many as a block of `block_bytes` takes. */
static void count_direct(struct cost_writer *writer, LLVMValueRef instruction, LLVMValueRef address,
                         bool store, LLVMValueRef block_bytes, unsigned bytes)
{
    LLVMBuilderRef builder = writer->builder;
    LLVMValueRef direct = is_direct(writer, address);
    if (LLVMIsAConstant(direct) && LLVMIsNull(direct)) {
        return;
    }
    struct swemu_cost row = row_for(writer, instruction);
    if (writer->has_cache) {
        row.counter = ask_cache(writer, direct, address, store, block_bytes);
    } else {
        LLVMValueRef count =
            block_bytes ? LLVMBuildMul(builder, direct, meter_words_of(builder, block_bytes), "") : direct;
        add_to(writer, writer->meter, store ? METER_FIELD(stores) : METER_FIELD(loads), count);
        row.counter = new_counter(writer, count);
    }
    row.variable = variable_of(writer->names, address);
    row.loads = !store;
    row.stores = store;
    row.bytes = bytes;
    add_row(writer, row);
}

/* Charges the instruction's line so many ticks, as many times as the code says at run time. */
static void charge_times(struct cost_writer *writer, LLVMValueRef instruction, LLVMValueRef times,
                         unsigned ticks)
{
    times = LLVMBuildIntCast2(writer->builder, times, writer->word, false, "");
    struct swemu_cost row = row_for(writer, instruction);
    row.counter = new_counter(writer, times);
    row.ticks = ticks;
    add_row(writer, row);
    add_to(writer, writer->meter, METER_FIELD(ticks),
           LLVMBuildMul(writer->builder, times, ir_int64(writer->context, ticks), ""));
}

static void write_block_operation(struct cost_writer *writer, LLVMValueRef call, bool copies)
{
    LLVMBuilderRef builder = writer->builder;
    LLVMValueRef bytes = LLVMBuildIntCast2(builder, LLVMGetOperand(call, 2), writer->word, false, "");
    charge_times(writer, call, meter_words_of(builder, bytes),
                 TICKS(copies ? writer->costs->copy_word_cycles : writer->costs->fill_word_cycles));
    count_direct(writer, call, LLVMGetOperand(call, 0), true, bytes, WORD_BYTES);
    if (copies) {
        count_direct(writer, call, LLVMGetOperand(call, 1), false, bytes, WORD_BYTES);
    }
}

static void write_access(struct cost_writer *writer, const struct superblock *superblock, LLVMValueRef access)
{
    bool store = LLVMIsAStoreInst(access);
    LLVMValueRef address = ir_address_of(access);
    LLVMValueRef value = store ? LLVMGetOperand(access, 0) : access;
    LLVMSetMetadata(access, writer->alias_kind, writer->program_tag);
    meter_announce_flag(writer->builder, writer->awaited, access);
    if (!superblock->waits) {
        unsigned bytes = ir_bytes(writer->module, LLVMTypeOf(value));
        count_direct(writer, access, address, store, NULL, bytes);
    }
}

/* The table's figures are for a vector of doubles, but a compiled vector may have more lanes or fewer. */
static unsigned flops_of(const struct core_costs *costs, const struct machine_op *op)
{
    unsigned flops = costs->operations[op->operation].flops;
    if (LLVMGetTypeKind(LLVMTypeOf(op->instruction)) != LLVMVectorTypeKind) {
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
    EACH_ELEMENT (const struct machine_op *, op, superblock->ops) {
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
    ir_position_before(writer->builder, LLVMGetBasicBlockTerminator(last_block(superblock)));
    add_to(writer, writer->meter, METER_FIELD(ticks),
           ir_int64(writer->context, TICKS(superblock->cycles - charged) / superblock->copies));
}

/* A loop's last test is mispredicted, and half of the other branches are taken to be. */
static void write_branch(struct cost_writer *writer, const struct superblock *superblock)
{
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(last_block(superblock));
    ticks_t penalty = TICKS(writer->costs->mispredict_cycles);
    ir_position_before(writer->builder, branch);
    if (superblock->guesses_branch) {
        charge_times(writer, branch, ir_int64(writer->context, 1), penalty / 2);
    } else if (superblock->loop_exit) {
        LLVMValueRef condition = LLVMGetCondition(branch);
        bool exits_if_true = LLVMGetSuccessor(branch, 0) == superblock->loop_exit;
        charge_times(writer, branch, exits_if_true ? condition : LLVMBuildNot(writer->builder, condition, ""),
                     penalty);
    }
}

static void log_message(struct cost_writer *writer, LLVMValueRef call)
{
    LLVMBuilderRef builder = writer->builder;
    int64_t kind = (g_str_has_suffix(ir_callee_name(call), ".row") ? SWEMU_ROW : SWEMU_COLUMN) +
                   (ir_calls(call, PUT_HELPER) ? SWEMU_LOGGED_PUT : 0);
    ir_position_before(builder, LLVMGetNextInstruction(call));
    LLVMValueRef next = ir_offset(builder, writer->meter, offsetof(struct swemu_meter, next_logged));
    LLVMValueRef entry = ir_load(builder, ir_pointer_type(writer->context), next, WORD_BYTES);
    LLVMValueRef ticks = ir_load(builder, writer->word, writer->meter, WORD_BYTES);
    LLVMValueRef operation =
        ir_offset(builder, writer->counters, writer->counter_count++ * WORD_BYTES + kind);
    LLVMValueRef of_meter[] = {
        entry, ticks,
        ir_store(builder, ir_offset(builder, entry, sizeof(struct swemu_logged_message)), next, WORD_BYTES)};
    LLVMValueRef of_log[] = {ir_store(builder, ticks, entry, WORD_BYTES),
                             ir_store(builder, operation, ir_offset(builder, entry, WORD_BYTES), WORD_BYTES)};
    for (size_t i = 0; i < G_N_ELEMENTS(of_meter); i++) {
        LLVMSetMetadata(of_meter[i], writer->alias_kind, writer->meter_tag);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(of_log); i++) {
        LLVMSetMetadata(of_log[i], writer->alias_kind, writer->counter_tag);
    }
}

static void write_superblock(struct cost_writer *writer, const struct cost_plan *plan,
                             const struct superblock *superblock)
{
    g_autoptr(GPtrArray) live = live_instructions(plan, superblock);
    write_ops(writer, superblock);
    write_branch(writer, superblock);
    EACH_POINTER (LLVMValueRef, instruction, live) {
        ir_position_before(writer->builder, instruction);
        if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) {
            write_access(writer, superblock, instruction);
        } else if (is_block_operation(instruction, true) || is_block_operation(instruction, false)) {
            write_block_operation(writer, instruction, is_block_operation(instruction, true));
        } else if (ir_calls(instruction, PUT_HELPER) || ir_calls(instruction, GET_HELPER)) {
            log_message(writer, instruction);
        } else if (!superblock->waits && strcmp(ir_callee_name(instruction), MISPREDICTED_MARK) == 0) {
            charge_times(writer, instruction, LLVMGetOperand(instruction, 0),
                         TICKS(writer->costs->mispredict_cycles));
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
    EACH_ELEMENT (const struct swemu_cost *, row, writer->rows) {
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
    LLVMValueRef table = ir_define(writer->module, "swemu.costs", value);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    return table;
}

static GHashTable *blocks_in_loops(LLVMValueRef function)
{
    GHashTable *blocks = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) loops = loops_find(function);
    EACH_POINTER (const struct loop *, loop, loops) {
        EACH_POINTER (LLVMBasicBlockRef, block, loop->blocks) {
            g_hash_table_add(blocks, block);
        }
    }
    return blocks;
}

static LLVMValueRef load_from_meter(struct cost_writer *writer, LLVMTypeRef type, size_t offset)
{
    return ir_load(writer->builder, type, ir_offset(writer->builder, writer->meter, offset), WORD_BYTES);
}

static void write_function(struct cost_writer *writer, const struct unit *unit, LLVMValueRef function)
{
    struct cost_plan *plan = cost_plan_function(unit, function);
    writer->function = function;
    writer->counter_count = 0;
    g_array_set_size(writer->rows, 0);
    writer->awaited = meter_awaited_words(function);
    g_autoptr(GHashTable) looping = writer->has_cache ? blocks_in_loops(function) : NULL;
    writer->looping = looping;

    ir_position_before(writer->builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef table = LLVMConstNull(ir_pointer_type(writer->context));
    writer->counters = ir_call_hook(writer->builder, "swemu_timed_enter", "pp", &table);
    writer->ldm_start = load_from_meter(writer, writer->word, offsetof(struct swemu_meter, ldm_start));
    writer->ldm_bytes = load_from_meter(writer, writer->word, offsetof(struct swemu_meter, ldm_bytes));
    LLVMValueRef cache_map =
        load_from_meter(writer, ir_pointer_type(writer->context), offsetof(struct swemu_meter, cache_map));
    EACH_POINTER (const struct superblock *, superblock, plan->superblocks) {
        write_superblock(writer, plan, superblock);
    }
    LLVMSetOperand(writer->counters, 0, write_table(writer));
    cost_plan_free(plan);
    g_hash_table_unref(writer->awaited);
    cache_map_add_tests(writer->builder, cache_map, writer->counter_tag, writer->cache_accesses);
    meter_guard_calls(writer->builder, writer->guarded);
}

void observe_costs(const struct unit *unit, LLVMModuleRef module)
{
    meter_permit_updates(module);
    if (unit->side == SIDE_MASTER) {
        master_add_costs(unit, module);
        return;
    }
    LLVMContextRef context = LLVMGetModuleContext(module);
    struct cost_writer writer = {
        .costs = &unit->chip->costs->slave,
        .has_cache = unit->chip->features & CHIP_HAS_DATA_CACHE,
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
        .guarded = g_array_new(FALSE, FALSE, sizeof(struct guarded_call)),
        .cache_accesses = g_array_new(FALSE, FALSE, sizeof(struct cache_access)),
    };

    IR_EACH_FUNCTION (function, module) {
        if (meter_is_costed(function)) {
            write_function(&writer, unit, function);
        }
    }
    ir_erase_calls(module, INSTRUCTION_MARK);
    LLVMDisposeBuilder(writer.builder);
    g_hash_table_unref(writer.strings);
    g_hash_table_unref(writer.names);
    g_array_unref(writer.guarded);
    g_array_unref(writer.cache_accesses);
    g_array_unref(writer.rows);
}
