/* Every type and operation of a reduction, against a loop over the cores' inputs; and both exchanges. */
#include <crts.h>

extern int compared[64], wrong[64];
__thread_local int blocks[64][70], exchanged[64][70];

static void expect(int holds)
{
    compared[CRTS_tid]++;
    wrong[CRTS_tid] += !holds;
}

static long input(int core, int lane)
{
    return ((core * 37 + lane * 11) % 101 - 30) * 8 + 5;
}

/* Two items, in place for every other operation. Floating types take only the arithmetic operations. */
#define TEST(type, code, lanes)                                                             \
    for (int op = OP_add; op <= OP_max; op++) {                                             \
        type source[2 * (lanes)], apart[2 * (lanes)], scratch[lanes];                       \
        type *result = op % 2 ? source : apart;                                             \
        if ((type)0.5 && op > OP_add && op < OP_min) {                                      \
            continue;                                                                       \
        }                                                                                   \
        for (int lane = 0; lane < 2 * (lanes); lane++) {                                    \
            source[lane] = (type)input(CRTS_tid, lane);                                     \
        }                                                                                   \
        athread_redurt(source, result, 2, code, op, scratch, 1);                            \
        for (int lane = 0; lane < 2 * (lanes); lane++) {                                    \
            type all = (type)input(0, lane);                                                \
            for (int core = 1; core < 64; core++) {                                         \
                type next = (type)input(core, lane);                                        \
                all = op == OP_add   ? all + next                                           \
                      : op == OP_min ? (next < all ? next : all)                            \
                      : op == OP_max ? (next > all ? next : all)                            \
                                     : (type)logic(op, (long)all, (long)next);              \
            }                                                                               \
            expect(result[lane] == all);                                                    \
        }                                                                                   \
    }

static long logic(int op, long left, long right)
{
    return op == OP_and ? left & right : op == OP_or ? left | right : op == OP_xor ? left ^ right : ~(left ^ right);
}

static void exchange(void)
{
    int scratch[70];
    for (int i = 0; i < 64 * 70; i++) {
        blocks[i / 70][i % 70] = CRTS_tid * 10000 + i;
    }
    CRTS_scoll_alltoall(blocks, exchanged, sizeof *blocks);
    athread_alltoall_inplace(blocks, sizeof *blocks, scratch, 1);
    for (int i = 0; i < 64 * 70; i++) {
        int wanted = i / 70 * 10000 + CRTS_tid * 70 + i % 70;
        expect(exchanged[i / 70][i % 70] == wanted && blocks[i / 70][i % 70] == wanted);
    }
}

void kernel(void *unused)
{
    TEST(int, CRTS_int, 1)
    TEST(unsigned, CRTS_uint, 1)
    TEST(long, athread_long, 1)
    TEST(unsigned long, CRTS_ulong, 1)
    TEST(float, CRTS_float, 1)
    TEST(double, athread_double, 1)
    TEST(int, CRTS_intv8, 8)
    TEST(unsigned, CRTS_uintv8, 8)
    TEST(long, CRTS_int256, 4)
    TEST(unsigned long, CRTS_uint256, 4)
    TEST(float, CRTS_floatv4, 4)
    TEST(double, CRTS_doublev4, 4)
    TEST(int, CRTS_intv16, 16)
    TEST(unsigned, CRTS_uintv16, 16)
    TEST(long, CRTS_int512, 8)
    TEST(unsigned long, CRTS_uint512, 8)
    TEST(float, CRTS_floatv8, 8)
    TEST(double, CRTS_doublev8, 8)
    exchange();

    /* Added in a row, every 1 would be lost against the first term. The tree loses only core 1's. */
    float term = CRTS_tid ? 1 : 0x1p24F, sum, scratch;
    CRTS_scoll_redurt(&term, &sum, 1, CRTS_float, OP_add, &scratch, 1);
    expect(sum == 0x1p24F + 62);
}
