/* Each instruction on registers of 512 bits, against plain C. Every core has its own seed. */
#include <crts.h>
#include <math.h>
#include <string.h>

typedef double doubles __attribute__((vector_size(64)));
typedef float floats __attribute__((vector_size(32)));
typedef unsigned words __attribute__((vector_size(64)));
typedef unsigned long longs __attribute__((vector_size(64)));
typedef _Float16 halves __attribute__((vector_size(64)));

/* A member v is the vector whose lanes are the array beside it. */
typedef union {
    double d[8];
    float s[8];
    unsigned w[16];
    unsigned long l[8];
    doubles vd;
    floats vs;
    words vw;
    longs vl;
    halves vh;
} value;

extern int checked[64];
__thread_local unsigned long seed;
__thread_local value a, b, c, got, wanted;

static unsigned long next(void)
{
    seed = seed * 6364136223846793005UL + 1442695040888963407UL;
    return seed ^ seed >> 29;
}

static void compare(const char *name, size_t bytes)
{
    if (memcmp(&got, &wanted, bytes) == 0) {
        checked[CRTS_tid]++;
    } else {
        printf("core %d: %s differs\n", CRTS_tid, name);
    }
}

#define EACH(array) for (int i = 0; i < (int)(sizeof a.array / sizeof *a.array); i++)
#define CHECK(kind, text, model)                                                                \
    __asm__(text ", %0" : "=f"(got.v##kind) : "f"(a.v##kind), "r"(b.v##kind), "f"(c.v##kind)); \
    EACH(kind) {                                                                                \
        __typeof__(*a.kind) x = a.kind[i], y = b.kind[i], z = c.kind[i];                        \
        (void)x, (void)y, (void)z;                                                              \
        wanted.kind[i] = (model);                                                               \
    }                                                                                           \
    compare(text, sizeof a.kind)
#define ONE(kind, name, model) CHECK(kind, name " %1", model)
#define TWO(kind, name, model) CHECK(kind, name " %1, %2", model)
#define THREE(kind, name, model) CHECK(kind, name " %1, %2, %3", model)

/* A scalar instruction changes lane 0 of a register, and keeps the other seven. */
#define SCALAR(text, model)                                                            \
    got = c;                                                                           \
    __asm__(text ", %0" : "+r"(got.vl) : "r"(a.l[0]), "r"(b.l[0]));                    \
    wanted = c;                                                                        \
    wanted.l[0] = (model);                                                             \
    compare(text, sizeof got)

/* Multiples of 1/4 that are small, so that no product is rounded, and that are sometimes equal or zero. */
static double small(void)
{
    return (double)((int)(next() >> 8 & 31) - 16) / 4;
}

static __attribute__((noinline)) void check_doubles(void)
{
    EACH(d) a.d[i] = small(), b.d[i] = small() + 0.125 * (i & 1), c.d[i] = small() + 0.0078125;
    TWO(d, "vaddd", x + y);
    TWO(d, "vsubd", x - y);
    TWO(d, "vmuld", x * y);
    CHECK(d, "vdivd %1, %3", x / z);
    THREE(d, "vmad", x * y + z);
    THREE(d, "vmsd", x * y - z);
    THREE(d, "vnmad", -x * y + z);
    THREE(d, "vnmsd", -x * y - z);
    TWO(d, "vcpys", copysign(y, x));
    TWO(d, "vcpysn", copysign(y, -x));
    CHECK(d, "vcpyse %3, $31", copysign(ldexp(1, ilogb(z)), z));
    THREE(d, "vseleq", x == 0 ? y : z);
    THREE(d, "vselne", x != 0 ? y : z);
    THREE(d, "vsellt", x < 0 ? y : z);
    THREE(d, "vselle", x <= 0 ? y : z);
    THREE(d, "vselgt", x > 0 ? y : z);
    THREE(d, "vselge", x >= 0 ? y : z);
    b.d[5] = NAN;
    TWO(d, "vfcmpeq", x == y);
    TWO(d, "vfcmplt", x < y);
    TWO(d, "vfcmple", x <= y);
    TWO(d, "vfcmpun", i == 5);
    EACH(d) a.d[i] = fabs(c.d[i]);
    ONE(d, "vsqrtd", sqrt(x));
    ONE(d, "vfsqrtrecd", 1 / sqrt(x));
    ONE(d, "vcpyf", a.d[0]);
    ONE(d, "vfmov", x);
    __asm__("fsqrtrecd %1, %0" : "=f"(got.d[0]) : "f"(a.d[3]));
    __asm__("fcpyse %1, %2, %0" : "=r"(got.d[1]) : "r"(-1.0), "r"(a.d[3]));
    wanted.d[0] = 1 / sqrt(a.d[3]);
    wanted.d[1] = -ldexp(a.d[3], -ilogb(a.d[3]));
    compare("fsqrtrecd or fcpyse", 2 * sizeof(double));
}

static __attribute__((noinline)) void check_floats(void)
{
    EACH(s) a.s[i] = small(), b.s[i] = small(), c.s[i] = small() + 0.0078125;
    TWO(s, "vadds", x + y);
    TWO(s, "vsubs", x - y);
    TWO(s, "vmuls", x * y);
    CHECK(s, "vdivs %1, %3", x / z);
    THREE(s, "vmas", x * y + z);
    THREE(s, "vmss", x * y - z);
    THREE(s, "vnmas", -x * y + z);
    THREE(s, "vnmss", -x * y - z);
    CHECK(s, "vcpys $31, %3, $50; vsqrts $50", sqrtf(fabsf(z)));
    CHECK(s, "vconw %1, %2, 24", i < 5 ? b.s[i + 3] : a.s[i - 5]);

    /* Eight floats take 32 bytes of memory, and are doubles in a register. */
    got = c;
    __asm__ volatile("vlds $63, 0(%1); vsts $63, 32(%0)" : : "r"(&got), "r"(&a) : "memory");
    wanted = c;
    memcpy(&wanted.l[4], a.s, sizeof a.s);
    compare("vlds or vsts", sizeof got);
    __asm__ volatile("vlds %0, 0(%1)" : "=f"(got.vd) : "r"(&a) : "memory");
    EACH(d) wanted.d[i] = a.s[i];
    compare("vlds", sizeof got);
}

static unsigned bit(const value *source, int index)
{
    return index >= 0 && index < 512 ? source->l[index / 64] >> index % 64 & 1 : 0;
}

/* Up to 64 bits of a register, from any position. */
static unsigned long bits(const value *source, int first, int count)
{
    unsigned long result = 0;
    for (int i = 0; i < count; i++) {
        result |= (unsigned long)bit(source, first + i) << i;
    }
    return result;
}

static unsigned word_of_pair(const value *low, const value *high, unsigned index)
{
    return index < 16 ? low->w[index] : high->w[index - 16];
}

static __attribute__((noinline)) void check_integers(void)
{
    EACH(l) a.l[i] = next(), b.l[i] = next(), c.l[i] = next();
    b.w[9] = a.w[9];
    TWO(l, "vaddl", x + y);
    TWO(l, "vsubl", x - y);
    CHECK(l, "vaddl %1, 200", x + 200);
    TWO(w, "vaddw", x + y);
    TWO(w, "vsubw", x - y);
    TWO(w, "vand", x & y);
    TWO(w, "vbis", x | y);
    TWO(w, "vxor", x ^ y);
    TWO(w, "vbic", x & ~y);
    TWO(w, "vornot", x | ~y);
    TWO(w, "veqv", ~(x ^ y));
    TWO(w, "vcmpeqw", x == y);
    TWO(w, "vcmpltw", (int)x < (int)y);
    TWO(w, "vcmplew", (int)x <= (int)y);
    TWO(w, "vcmpultw", x < y);
    TWO(w, "vcmpulew", x <= y);
    TWO(w, "vsllw", x << y % 32);
    TWO(w, "vsrlw", x >> y % 32);
    TWO(w, "vsraw", (int)x >> y % 32);
    TWO(w, "vrolw", x << y % 32 | x >> -y % 32);
    CHECK(w, "vsllw %1, 7", x << 7);
    TWO(l, "sllx", bits(&a, 64 * i - (int)(b.l[0] % 512), 64));
    TWO(l, "srlx", bits(&a, 64 * i + (int)(b.l[0] % 512), 64));
    ONE(w, "vcpyw", a.w[0]);
    THREE(w, "vshfw", word_of_pair(&a, &b, bits(&c, 5 * i, 5)));
    THREE(w, "vconw", word_of_pair(&b, &a, c.l[0] % 64 / 4 + i));
    CHECK(w, "vinsw %1, %2, 13", i == 13 ? a.w[0] : y);
    CHECK(w, "vfmov %2, $32; vinsw %1, $32, 11, $32; vfmov $32", i == 11 ? a.w[0] : y);
    THREE(w, "vinsw", i == (int)(c.l[0] % 16) ? a.w[0] : y);
    CHECK(l, "vfmov %2, $47; vinsf %1, $47, 6, $47; vfmov $47", i == 6 ? a.l[0] : y);
    CHECK(l, "vextw %1, 15, $1; vcpyf $1", (long)(int)a.w[15]);
    CHECK(l, "vextw %1, %2, $1; vcpyf $1", (long)(int)a.w[b.l[0] % 16]);
    CHECK(l, "vextf %1, 7, $1; vcpyf $1", a.l[7]);
    CHECK(l, "ucmpeqx %1, %1, $1; vcpyf $1", 1);
    CHECK(l, "vinsw %3, %1, 15, $33; ucmpeqx %1, $33, $1; vcpyf $1", a.w[15] == c.w[0]);

    __asm__ volatile("vldd $40, 0(%1); vstd $40, 0(%0)" : : "r"(&got), "r"(&a) : "memory");
    wanted = a;
    compare("vldd or vstd", sizeof got);
    __asm__("vxor %1, %2, %0" : "=f"(got.vh) : "f"(a.vh), "r"(b.vh));
    EACH(l) wanted.l[i] = a.l[i] ^ b.l[i];
    compare("operands of half precision", sizeof got);
    __asm__("vxor %1, %2, %0" : "=f"(got.vd) : "0"(a.vl), "r"(b.vl));
    compare("an input tied to an output of another type", sizeof got);
}

static __attribute__((noinline)) void check_scalars(void)
{
    unsigned long x = a.l[0], y = b.l[0];
    SCALAR("mov %1", x);
    SCALAR("addl %1, %2", x + y);
    SCALAR("subl %1, %2", x - y);
    SCALAR("subw %1, %2", (long)(int)(x - y));
    SCALAR("s4addl %1, %2", 4 * x + y);
    SCALAR("s8addl %1, %2", 8 * x + y);
    SCALAR("sll %1, %2", x << y % 64);
    SCALAR("srl %1, %2", x >> y % 64);
    SCALAR("and %1, %2", x & y);
    SCALAR("bic %1, %2", x & ~y);
    SCALAR("zap %1, 0xf8", x & 0xffffff);
    SCALAR("ctpop %1", __builtin_popcountl(x));
    SCALAR("ldi $60, -9(%1); mov $60", x - 9);
    SCALAR("mov 1, $61; blt %1, 1f; mov 2, $61; 1: mov $61", (long)x < 0 ? 1 : 2);
}

void kernel(void)
{
    seed = CRTS_tid + 1;
    for (int round = 0; round < 4; round++) {
        check_doubles();
        check_floats();
        check_integers();
        check_scalars();
    }
}
