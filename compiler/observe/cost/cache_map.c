/* Tests in line whether an access hits in the data cache. abi/profile_hooks.h describes the map that it uses.
 * That makes the code longer, so only the accesses in loops get the test. */
#include "compiler/observe/cost/cost.h"

#include "abi/profile_hooks.h"

struct test_writer {
    LLVMBuilderRef builder;
    LLVMContextRef context;
    LLVMTypeRef word;
    LLVMValueRef map;
    LLVMValueRef alias_tag;
};

static LLVMValueRef tagged(const struct test_writer *writer, LLVMValueRef access)
{
    LLVMSetMetadata(access, ir_metadata_kind(access, "tbaa"), writer->alias_tag);
    return access;
}

static LLVMValueRef load_word(const struct test_writer *writer, LLVMValueRef address)
{
    return tagged(writer, ir_load(writer->builder, writer->word, address, WORD_BYTES));
}

static void store_word(const struct test_writer *writer, LLVMValueRef value, LLVMValueRef address)
{
    tagged(writer, ir_store(writer->builder, value, address, WORD_BYTES));
}

static LLVMValueRef plus_one(const struct test_writer *writer, LLVMValueRef value)
{
    return LLVMBuildAdd(writer->builder, value, ir_int64(writer->context, 1), "");
}

static LLVMValueRef load_entry(const struct test_writer *writer, LLVMValueRef address)
{
    LLVMBuilderRef builder = writer->builder;
    LLVMValueRef index = LLVMBuildLShr(builder, address, ir_int64(writer->context, SWEMU_MAP_LINE_BITS), "");
    index = LLVMBuildAnd(builder, index, ir_int64(writer->context, SWEMU_MAP_ENTRIES - 1), "");
    return load_word(writer, LLVMBuildInBoundsGEP2(builder, writer->word, writer->map, &index, 1, ""));
}

static LLVMValueRef address_of_count(const struct test_writer *writer)
{
    return ir_offset(writer->builder, writer->map, offsetof(struct swemu_cache_map, accesses));
}

/* Returns the count of accesses after this one. */
static LLVMValueRef write_hit(const struct test_writer *writer, LLVMValueRef entry, LLVMValueRef count,
                              LLVMValueRef counter)
{
    LLVMBuilderRef builder = writer->builder;
    LLVMValueRef offset = LLVMBuildAnd(builder, entry, ir_int64(writer->context, SWEMU_MAP_CLEAN - 1), "");
    LLVMTypeRef byte = LLVMInt8TypeInContext(writer->context);
    count = plus_one(writer, count);
    store_word(writer, count, LLVMBuildGEP2(builder, byte, writer->map, &offset, 1, ""));
    store_word(writer, count, address_of_count(writer));
    store_word(writer, plus_one(writer, load_word(writer, counter)), counter);
    return count;
}

/* Replaces the access's call. `count` is the map's count of accesses if that is in a register, or else NULL.
 * Returns the count afterwards. */
static LLVMValueRef write_test(const struct test_writer *writer, const struct cache_access *access,
                               LLVMValueRef count)
{
    LLVMBuilderRef builder = writer->builder;
    LLVMValueRef address = LLVMGetOperand(access->call, 0);
    LLVMBasicBlockRef head = ir_split_before(access->call);
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(access->call);
    LLVMBasicBlockRef test = LLVMInsertBasicBlockInContext(writer->context, tail, "");
    LLVMBasicBlockRef hit = LLVMInsertBasicBlockInContext(writer->context, tail, "");
    LLVMBasicBlockRef unmapped = LLVMInsertBasicBlockInContext(writer->context, tail, "");
    ir_position_before(builder, access->call);
    LLVMPositionBuilderBeforeInstrAndDbgRecords(builder, access->call);
    LLVMValueRef result = LLVMBuildPhi(builder, writer->word, "");

    LLVMPositionBuilderAtEnd(builder, head);
    count = count ? count : load_word(writer, address_of_count(writer));
    LLVMBuildCondBr(builder, access->is_direct, test, tail);

    LLVMPositionBuilderAtEnd(builder, test);
    LLVMValueRef entry = load_entry(writer, address);
    LLVMValueRef limit = ir_int64(writer->context, access->stores ? SWEMU_MAP_CLEAN : 2 * SWEMU_MAP_CLEAN);
    LLVMValueRef differs =
        LLVMBuildICmp(builder, LLVMIntUGE, LLVMBuildXor(builder, entry, address, ""), limit, "");
    ir_weigh_rarely(LLVMBuildCondBr(builder, differs, unmapped, hit));

    LLVMPositionBuilderAtEnd(builder, hit);
    LLVMValueRef after_hit = write_hit(writer, entry, count, access->counters);
    LLVMBuildBr(builder, tail);

    LLVMPositionBuilderAtEnd(builder, unmapped);
    ir_call_hook(builder, access->stores ? "swemu_timed_unmapped_store" : "swemu_timed_unmapped_load", "vll",
                 (LLVMValueRef[]){address, access->counters});
    LLVMValueRef after_call = load_word(writer, address_of_count(writer));
    LLVMBuildBr(builder, tail);

    LLVMAddIncoming(result, (LLVMValueRef[]){count, after_hit, after_call},
                    (LLVMBasicBlockRef[]){head, hit, unmapped}, 3);
    LLVMInstructionEraseFromParent(access->call);
    return result;
}

/* Whether the instruction comes earlier in the call's block, with no call in between. */
static bool precedes(LLVMValueRef instruction, LLVMValueRef call)
{
    LLVMValueRef at = LLVMGetPreviousInstruction(call);
    while (at && at != instruction && (!ir_is_call(at) || LLVMIsAIntrinsicInst(at))) {
        at = LLVMGetPreviousInstruction(at);
    }
    return at && at == instruction;
}

void cache_map_add_tests(LLVMBuilderRef builder, LLVMValueRef map, LLVMValueRef alias_tag, GArray *accesses)
{
    LLVMContextRef context = ir_context_of(alias_tag);
    struct test_writer writer = {builder, context, LLVMInt64TypeInContext(context), map, alias_tag};
    LLVMValueRef count = NULL;
    EACH_ELEMENT (const struct cache_access *, access, accesses) {
        count = write_test(&writer, access, precedes(count, access->call) ? count : NULL);
    }
    g_array_set_size(accesses, 0);
}
