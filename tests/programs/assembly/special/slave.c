/* The instructions that the random sequences leave out: they have hidden state, or touch several words. */
#include <simd.h>
#include <slave.h>

int next_ticket, serving, guarded;
long arrivals;

static void count_under_lock(void)
{
    int ticket, now;
    asm("faaw %0, 0(%1)" : "=r"(ticket) : "r"(&next_ticket));
    do
        asm("ldw %0, 0(%1)" : "=r"(now) : "r"(&serving));
    while (now != ticket);
    guarded += _MYID;
    asm("memb; faaw $31, 0(%0); faal $31, 0(%1)" : : "r"(&serving), "r"(&arrivals));
}

#define COUNT_WRONG(type, lanes, copying)                                                 \
    for (from = 0; from < lanes; from++) {                                                \
        for (to = 0; to < lanes; to++) {                                                  \
            type source[16], copy[16];                                                    \
            for (i = 0; i < 16; i++) {                                                    \
                source[i] = i + 1;                                                        \
                copy[i] = -1;                                                             \
            }                                                                             \
            asm(copying : : "r"(copy + to), "r"(source + from));                          \
            for (i = 0; i < 16; i++)                                                      \
                wrong += copy[i] != (i >= to && i < to + lanes ? i - to + from + 1 : -1); \
        }                                                                                 \
    }

static void unaligned(void)
{
    int from, to, i, wrong = 0;
    COUNT_WRONG(int, 8,
                "vldw_ul $1, 0(%1); vldw_uh $2, 32(%1); vbis $1, $2, $1;"
                "vstw_ul $1, 0(%0); vstw_uh $1, 32(%0)");
    COUNT_WRONG(double, 4,
                "vldd_ul $1, 0(%1); vldd_uh $2, 32(%1); vbis $1, $2, $1;"
                "vstd_ul $1, 0(%0); vstd_uh $1, 32(%0)");
    COUNT_WRONG(float, 4,
                "vlds_ul $1, 0(%1); vlds_uh $2, 16(%1); vbis $1, $2, $1;"
                "vsts_ul $1, 0(%0); vsts_uh $1, 16(%0)");
    printf("unaligned: %d wrong\n", wrong);
}

/* Applies the first to two numbers, and the second to zeros, which shows the carry. The third clears it. */
#define CARRY_OF(first, second, a, b)                                                 \
    ({                                                                                \
        long carry;                                                                   \
        asm(first " %1, %2, $1;" second " $31, $31, %0; uaddo_take_carry $31, 1, $31" \
            : "=r"(carry)                                                             \
            : "r"(a), "r"(b));                                                        \
        carry;                                                                        \
    })

static void carries(void)
{
    int256 ones = -1, one = 1, zero = 0;
    printf("carries: %ld", CARRY_OF("uaddo_carry", "uaddo_take_carry", ones, one));
    printf(" %ld", CARRY_OF("usubo_carry", "usubo_take_carry", zero, one));
    printf(" %ld", CARRY_OF("addo_carry", "addo_take_carry", ones, ones));
    printf(" %ld\n", CARRY_OF("subo_carry", "subo_take_carry", zero, ones));
}

static void tables(void)
{
    int words[8] = {10, 11, 12, 13, 14, 15, 16, 17};
    intv8 offsets = simd_set_intv8(28, 0, 4, 4, 8, 12, 16, 20), found;
    long chosen, mode;
    asm("selldw %1, %2, 1, %0; selldw %1, %2, 0, %0" : "=&r"(found) : "r"(offsets), "r"(words));
    printf("gathered: %d %d %d\n", found[0], found[3], found[7]);
    asm("wcsr %1, 0x82; vlog3r2 %2, %3, %4, %0"
        : "=r"(chosen)
        : "r"(0xca), "r"(0xff00), "r"(0x1234), "r"(0x5678));
    printf("chosen: %lx\n", chosen);
    asm("rfpcr %0; wfpcr %0; nop; unop; fnop; fillcs 0($31); fillde 0($31); s_fillcs 0($31); s_fillde 0($31)"
        : "=r"(mode));
    printf("rounding: %ld\n", mode >> 58 & 3);
}

void kernel(void)
{
    int core, row, column;
    count_under_lock();
    asm volatile("sync %3; synr %3; rcsr %0, 0; rcsr %1, 1; rcsr %2, 2"
                 : "=r"(core), "=r"(row), "=r"(column)
                 : "r"(0xff));
    if (_MYID != 21)
        return;
    printf("core %d, row %d, column %d; guarded %d, arrivals %ld\n", core, row, column, guarded, arrivals);
    unaligned();
    carries();
    tables();
}
