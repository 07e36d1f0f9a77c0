/* Control registers and atomic instructions. */
#include <crts.h>

typedef long longs __attribute__((vector_size(64)));

extern long tickets[2], guarded, swapped_long, right[64];
extern int added, swapped_word[2];

#define EXPECT(condition) ((condition) ? (void)right[CRTS_tid]++ : (void)printf("line %d fails\n", __LINE__))
#define READ(number) ({ long read; __asm__ volatile("rcsr %0, %1" : "=r"(read) : "i"(number)); read; })
#define WRITE(number, value) __asm__ volatile("wcsr %0, %1" : : "r"((long)(value)), "i"(number))
#define SWAP(name, word, expected, wanted)                                      \
    ({                                                                          \
        longs request;                                                          \
        __asm__ volatile("vinsf %2, $31, 1, %0; vinsf %3, %0, 2, %0; " name " %0, 0(%1)" \
                         : "=&r"(request) : "r"(word), "r"(expected), "r"(wanted) : "memory"); \
        request[0];                                                             \
    })

static void add_in_turn(void)
{
    long mine, served;
    __asm__ volatile("faal %0, 0(%2); 1: ldl %1, 8(%2); subl %1, %0, %1; bne %1, 1b"
                     : "=&r"(mine), "=&r"(served) : "r"(tickets) : "memory");
    guarded++;
    __asm__ volatile("memb; faal $31, 8(%0); faaw $31, 0(%1)" : : "r"(tickets), "r"(&added) : "memory");
}

void count(void)
{
    long start = READ(4);
    WRITE(8, 0xff);
    WRITE(0x20, 0);
    WRITE(0x27, 3L << 56);
    WRITE(0x8f, CRTS_tid);
    add_in_turn();
    /* Each guess is higher than the last, so no core reads the words in a plain way. */
    for (int guess = -10; !SWAP("casw", swapped_word, guess, guess + 1); guess++) {
    }
    for (long guess = 0; !SWAP("casl", &swapped_long, guess, guess + (1L << 32)); guess += 1L << 32) {
    }
    CRTS_ssync_array();
    EXPECT(added == 64 && SWAP("cas", &swapped_long, 0L, 5L) == 0 && SWAP("cas", &swapped_long, 64L << 32, 64L << 32) == 1);
    EXPECT(READ(0) == CRTS_tid && READ(1) == CRTS_tid / 8 && READ(2) == CRTS_tid % 8 && READ(3) == 0);
    EXPECT(READ(0x8f) == CRTS_tid && READ(0x80) == 0);
    long counted = READ(0x20);
    EXPECT(counted > 0 && counted <= READ(4) - start && READ(0x27) == 0 && READ(5) == 0);
    __asm__ volatile("halt");
    EXPECT(0);
}

static long read_fpcr(void)
{
    long first;
    __asm__ volatile("rfpcr $63; vextf $63, 0, %0" : "=r"(first));
    return first;
}

/* Bit 48 keeps denormals, and bits 58 and 59 are the rounding mode. */
static long own_modes(void)
{
    return (long)(CRTS_tid / 4 % 2) << 48 | (long)(CRTS_tid % 4) << 58 | 1L << 50;
}

void set_modes(void)
{
    EXPECT(read_fpcr() == (1L << 48 | 2L << 58));
    __asm__ volatile("vinsf %0, $63, 0, $63; wfpcr $63" : : "r"(own_modes()));
}

void use_modes(void)
{
    volatile double one = 1, tiny = 1e-30, least_normal = 0x1p-1022;
    CRTS_ssync_array(); /* not for order: the modes must outlive a switch between cores */
    int mode = CRTS_tid % 4;
    EXPECT(read_fpcr() == own_modes());
    EXPECT((one + tiny > 1) == (mode == 3) && (one - tiny < 1) == (mode < 2) && (-one - tiny < -1) == (mode == 1));
    EXPECT((least_normal / 4 > 0) == CRTS_tid / 4 % 2);
}
