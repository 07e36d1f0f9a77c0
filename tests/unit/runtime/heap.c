/* Seeded use of the LDM heap, against a model that only adds up sizes. */
#include "kernel_test.h"

enum {
    BLOCKS = 40,
    STEPS = 3000
};

static struct tally {
    int granted, refused, wrong_answers, wrong_room, misaligned, overwritten, too_high;
} tallies[64];

static char *first_blocks[64];
static size_t rooms[64];

static size_t rounded(size_t bytes)
{
    return (bytes + 31) / 32 * 32;
}

static void allocate_and_free(void)
{
    struct tally *tally = &tallies[_MYID];
    uint64_t seed = (uint64_t)_MYID + 1;
    char *blocks[BLOCKS] = {0};
    size_t sizes[BLOCKS];
    size_t room = get_allocatable_size();
    for (int step = 0; step < STEPS + BLOCKS; step++) {
        int i = step < STEPS ? draw(&seed, BLOCKS) : step - STEPS;
        if (blocks[i]) {
            tally->overwritten += blocks[i][0] != i || memcmp(blocks[i], blocks[i] + 1, sizes[i] - 1) != 0;
            ldm_free(blocks[i], sizes[i]);
            blocks[i] = NULL;
            room += rounded(sizes[i]);
        } else if (step < STEPS) {
            sizes[i] = 1 + (size_t)draw(&seed, draw(&seed, 2) ? 100 : 16000);
            blocks[i] = ldm_malloc(sizes[i]);
            tally->wrong_answers += (blocks[i] != NULL) != (rounded(sizes[i]) <= room);
            tally->misaligned += (uintptr_t)blocks[i] % 32 != 0;
            tally->too_high += (uint32_t)(uintptr_t)blocks[i] > INT32_MAX;
            tally->refused += !blocks[i];
            if (blocks[i]) {
                tally->granted++;
                memset(blocks[i], i, sizes[i]);
                room -= rounded(sizes[i]);
            }
        }
        tally->wrong_room += get_allocatable_size() != room;
    }
}

static void a_block_is_granted_exactly_when_the_budget_has_room(void **state)
{
    run_kernel(allocate_and_free);
    for (int core = 0; core < 64; core++) {
        assert_true(tallies[core].granted > 100 && tallies[core].refused > 10);
        assert_int_equal(tallies[core].wrong_answers, 0);
        assert_int_equal(tallies[core].wrong_room, 0);
        assert_int_equal(tallies[core].misaligned, 0);
        assert_int_equal(tallies[core].overwritten, 0);
        assert_int_equal(tallies[core].too_high, 0);
    }
}

static void take_one(void)
{
    first_blocks[_MYID] = ldm_malloc(1000);
    *first_blocks[_MYID] = (char)_MYID;
    rooms[_MYID] = get_allocatable_size();
}

static void give_back(void)
{
    rooms[_MYID] = *first_blocks[_MYID] == _MYID ? get_allocatable_size() : 0;
    ldm_free(first_blocks[_MYID], 1000);
}

static void a_block_outlives_its_spawn(void **state)
{
    run_kernel(take_one);
    size_t room = rooms[0];
    assert_in_range(room, 65536 - 1024 - 128, 65536 - 1024);
    run_kernel(give_back);
    for (int core = 0; core < 64; core++) {
        assert_int_equal(rooms[core], room);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_is_granted_exactly_when_the_budget_has_room),
        cmocka_unit_test(a_block_outlives_its_spawn),
    };
    return cmocka_run_group_tests(tests, start_cores, NULL);
}
