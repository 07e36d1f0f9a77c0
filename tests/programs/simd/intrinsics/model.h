/* Compares each intrinsic with a scalar model, on seeded random operands. Both sides include this. */
#include <math.h>
#include <simd.h>
#include <string.h>

typedef union {
    intv8 iv;
    uintv8 uv;
    int256 lv;
    doublev4 dv;
    floatv4 fv;
    int i[8];
    unsigned u[8];
    short h[16];
    signed char b[32];
    long l[4];
    unsigned long ul[4];
    double d[4];
    float f[4];
} reg;

struct trial {
    reg a, b, c, got, want;
    unsigned long seed;
    int n, failures;
};

static unsigned long next(struct trial *t)
{
    t->seed ^= t->seed << 13;
    t->seed ^= t->seed >> 7;
    t->seed ^= t->seed << 17;
    return t->seed;
}

static void fill_bits(struct trial *t, reg *r)
{
    static const unsigned long edges[] = {0, -1UL, 1UL << 63, 0x7fffffff80000000UL, 0x80007fff807f0001UL, 1};
    int k;
    for (k = 0; k < 4; k++)
        r->ul[k] = next(t) % 3 ? next(t) : edges[next(t) % 6];
}

/* Few bits, so that a product is exact and fusing changes nothing. */
static double number(struct trial *t, int special)
{
    static const double edges[] = {0.0, -0.0, 1.0, -1.0, INFINITY, NAN};
    return special && next(t) % 2 ? edges[next(t) % 6] : ((long)(next(t) % 2001) - 1000.5) / 8;
}

static void judge(struct trial *t, const char *name, int bytes)
{
    if (memcmp(&t->got, &t->want, bytes) != 0 && t->failures++ < 10)
        printf("%s: lane 0 is %lx, and should be %lx\n", name, t->got.ul[0], t->want.ul[0]);
}

#define A t->a
#define B t->b
#define C t->c
#define LANES(vector, lane, count, call, model)                                                              \
    t->got.vector = call;                                                                                    \
    for (k = 0; k < count; k++)                                                                              \
        t->want.lane[k] = model;                                                                             \
    judge(t, #call, count * sizeof t->want.lane[0]);
#define WORDS(call, model) LANES(iv, u, 8, call, model)
#define LONGS(call, model) LANES(lv, ul, 4, call, model)

#define FLOAT_TESTS(V, x, type, lane, s)                                                                     \
    static void test_##type(struct trial *t)                                                                 \
    {                                                                                                        \
        int k, m = t->n & 255;                                                                               \
        lane memory[12] __attribute__((aligned(32)));                                                        \
        for (k = 0; k < 4; k++)                                                                              \
            A.x[k] = number(t, 0), B.x[k] = number(t, 0), C.x[k] = number(t, 0);                             \
        for (k = 0; k < 12; k++)                                                                             \
            memory[k] = number(t, 0);                                                                        \
        LANES(V, x, 4, simd_vadd##s(A.V, B.V), A.x[k] + B.x[k])                                              \
        LANES(V, x, 4, simd_vsub##s(A.V, B.V), A.x[k] - B.x[k])                                              \
        LANES(V, x, 4, simd_vmul##s(A.V, B.V), A.x[k] * B.x[k])                                              \
        LANES(V, x, 4, simd_vdiv##s(A.V, B.V), A.x[k] / B.x[k])                                              \
        LANES(V, x, 4, simd_v4add##s(A.V, 2), A.x[k] + 2)                                                    \
        LANES(V, x, 4, simd_v4sub##s(A.V, B.V), A.x[k] - B.x[k])                                             \
        LANES(V, x, 4, simd_v4mul##s(A.V, B.V), A.x[k] * B.x[k])                                             \
        LANES(V, x, 4, simd_vma##s(A.V, B.V, C.V), A.x[k] * B.x[k] + C.x[k])                                 \
        LANES(V, x, 4, simd_vms##s(A.V, B.V, C.V), A.x[k] * B.x[k] - C.x[k])                                 \
        LANES(V, x, 4, simd_vnma##s(A.V, B.V, C.V), C.x[k] - A.x[k] * B.x[k])                                \
        LANES(V, x, 4, simd_vnms##s(A.V, B.V, C.V), -(A.x[k] * B.x[k] + C.x[k]))                             \
        LANES(V, x, 4, simd_vsqrt##s(simd_vabs##s(A.V)), sqrt(fabs(A.x[k])))                                 \
        LANES(V, x, 4, simd_vcpys(A.V, B.V), copysign(B.x[k], A.x[k]))                                       \
        LANES(V, x, 4, simd_vcpysn(A.V, B.V), -copysign(B.x[k], A.x[k]))                                     \
        LANES(V, x, 4, simd_vcpyse(A.V, B.V),                                                                \
              copysign(ldexp(B.x[k], ilogb(A.x[k]) - ilogb(B.x[k])), A.x[k]))                                \
        LANES(V, x, 4, simd_set_##type(A.x[0], A.x[1], A.x[2], A.x[3]), A.x[k])                              \
        LANES(V, x, 4, simd_vinsf0(A.V, B.V), k == 0 ? A.x[0] : B.x[k])                                      \
        LANES(V, x, 4, simd_vinsf1(A.x[2], B.V), k == 1 ? A.x[2] : B.x[k])                                   \
        LANES(V, x, 4, simd_vinsf2(A.V, B.V), k == 2 ? A.x[0] : B.x[k])                                      \
        LANES(V, x, 4, simd_vinsf3(7, B.V), k == 3 ? 7 : B.x[k])                                             \
        LANES(V, x, 1, simd_vextf0(A.V), A.x[0])                                                             \
        LANES(V, x, 1, simd_vextf1(A.V), A.x[1])                                                             \
        LANES(V, x, 1, simd_vextf2(A.V), A.x[2])                                                             \
        LANES(V, x, 1, simd_vextf3(A.V), A.x[3])                                                             \
        LANES(V, x, 1, simd_vextf(A.V, m & 3), A.x[m & 3])                                                   \
        LANES(V, x, 4, simd_vcpyf(A.V), A.x[0])                                                              \
        LANES(V, x, 4, simd_vsll1(A.V), k < 1 ? 0 : A.x[k - 1])                                              \
        LANES(V, x, 4, simd_vsll2(A.V), k < 2 ? 0 : A.x[k - 2])                                              \
        LANES(V, x, 4, simd_vsll3(A.V), k < 3 ? 0 : A.x[k - 3])                                              \
        LANES(V, x, 4, simd_vsrl1(A.V), k > 2 ? 0 : A.x[k + 1])                                              \
        LANES(V, x, 4, simd_vsrl2(A.V), k > 1 ? 0 : A.x[k + 2])                                              \
        LANES(V, x, 4, simd_vsrl3(A.V), k > 0 ? 0 : A.x[k + 3])                                              \
        LANES(V, u, sizeof(lane), simd_vbis(A.V, B.V), A.u[k] | B.u[k])                                      \
        LANES(V, x, 4, simd_load(C.V, memory + 4), memory[4 + k])                                            \
        LANES(V, x, 4, simd_atov(C.V, memory + 8), memory[8 + k])                                            \
        LANES(V, x, 4, simd_loadu(C.V, memory + m % 8), memory[m % 8 + k])                                   \
        LANES(V, x, 4, simd_atovu(C.V, memory + 1), memory[1 + k])                                           \
        LANES(V, x, 4, simd_loade(C.V, memory + m % 12), memory[m % 12])                                     \
        simd_store(A.V * 2.0, memory);                                                                       \
        LANES(V, x, 4, A.V + A.V, memory[k])                                                                 \
        simd_vtoa(B.V, memory + 4);                                                                          \
        LANES(V, x, 4, B.V, memory[4 + k])                                                                   \
        simd_storeu(A.V, memory + m % 8);                                                                    \
        LANES(V, x, 4, A.V, memory[m % 8 + k])                                                               \
        simd_vtoau(B.V, memory + 3);                                                                         \
        LANES(V, x, 4, B.V, memory[3 + k])                                                                   \
        SLAVE_ONLY(LANES(V, x, 4, simd_vshff(A.V, B.V, m), (k < 2 ? B.x : A.x)[m >> 2 * k & 3]))             \
        for (k = 0; k < 4; k++)                                                                              \
            A.x[k] = number(t, 1), B.x[k] = number(t, 1);                                                    \
        LANES(V, x, 4, simd_vfcmpeq(A.V, B.V), A.x[k] == B.x[k] ? 2 : 0)                                     \
        LANES(V, x, 4, simd_vfcmplt(A.V, B.V), A.x[k] < B.x[k] ? 2 : 0)                                      \
        LANES(V, x, 4, simd_vfcmple(A.V, B.V), A.x[k] <= B.x[k] ? 2 : 0)                                     \
        LANES(V, x, 4, simd_vfcmpun(A.V, B.V), isnan(A.x[k]) || isnan(B.x[k]) ? 2 : 0)                       \
        LANES(V, x, 4, simd_vseleq(A.V, B.V, C.V), A.x[k] == 0 ? B.x[k] : C.x[k])                            \
        LANES(V, x, 4, simd_vsellt(A.V, B.V, C.V), A.x[k] < 0 ? B.x[k] : C.x[k])                             \
        LANES(V, x, 4, simd_vselle(A.V, 1, 0.5), A.x[k] <= 0 ? 1 : 0.5)                                      \
        t->failures += sizeof simd_vselle(A.V, 1, 0.5) != sizeof(type);                                      \
    }

#ifdef __SWEMU_SLAVE__
#define SLAVE_ONLY(test) test
#else
#define SLAVE_ONLY(test)
#endif

FLOAT_TESTS(dv, d, doublev4, double, d)
FLOAT_TESTS(fv, f, floatv4, float, s)

static unsigned long bit(const reg *r, int position)
{
    return position >= 0 && position < 256 ? r->ul[position / 64] >> position % 64 & 1 : 0;
}

static unsigned long bits_from(const reg *r, int position)
{
    unsigned long bits = 0;
    int k;
    for (k = 0; k < 64; k++)
        bits |= bit(r, position + k) << k;
    return bits;
}

static unsigned truth(int table, unsigned a, unsigned b, unsigned c)
{
    unsigned bits = 0;
    int k;
    for (k = 0; k < 32; k++)
        bits |= (table >> (4 * (a >> k & 1) + 2 * (b >> k & 1) + (c >> k & 1)) & 1u) << k;
    return bits;
}

#define WORD_LANE(n)                                                                                         \
    WORDS(simd_vinsw##n(A.iv, B.iv), k == n ? A.u[0] : B.u[k])                                               \
    LANES(iv, u, 1, simd_vextw##n(A.iv), A.u[n])

static void test_integers(struct trial *t)
{
    int k, n = t->n;
    WORDS(simd_vaddw(A.iv, B.iv), A.u[k] + B.u[k])
    WORDS(simd_vsubw(A.iv, n), A.u[k] - n)
    WORDS(simd_vandw(A.iv, B.iv), A.u[k] & B.u[k])
    WORDS(simd_vbisw(A.dv, B.lv), A.u[k] | B.u[k])
    WORDS(simd_vxorw(A.iv, B.uv), A.u[k] ^ B.u[k])
    WORDS(simd_vbicw(A.iv, B.iv), A.u[k] & ~B.u[k])
    WORDS(simd_vornotw(A.iv, B.iv), A.u[k] | ~B.u[k])
    WORDS(simd_veqvw(A.iv, B.iv), ~(A.u[k] ^ B.u[k]))
    WORDS(simd_vsllw(A.iv, n), A.u[k] << n % 32)
    WORDS(simd_vsrlw(A.iv, n), A.u[k] >> n % 32)
    WORDS(simd_vsraw(A.iv, n), A.i[k] >> n % 32)
    WORDS(simd_vrolw(A.iv, n), (A.u[k] * 0x100000001UL << n % 32) >> 32)
    WORDS(simd_set_intv8(A.i[0], A.i[1], A.i[2], A.i[3], A.i[4], A.i[5], A.i[6], A.i[7]), A.u[k])
    WORDS(simd_set_uintv8(0, 1, 2, 3, 4, 5, 6, 7), k)
    LONGS(simd_set_int256(A.l[0], A.l[1], A.l[2], A.l[3]), A.ul[k])
    LONGS(simd_set_uint256(0, 1, 2, 3), k)
    LONGS(simd_vaddl(A.lv, B.lv), A.ul[k] + B.ul[k])
    LONGS(simd_vsubl(A.lv, B.iv), A.ul[k] - B.ul[k])
    LONGS(simd_sllow(A.lv, n), bits_from(&A, 64 * k - n % 256))
    LONGS(simd_srlow(A.lv, n), bits_from(&A, 64 * k + n % 256))
    WORD_LANE(0) WORD_LANE(1) WORD_LANE(2) WORD_LANE(3) WORD_LANE(4) WORD_LANE(5) WORD_LANE(6) WORD_LANE(7)
    LANES(lv, ul, 1, simd_vaddl(A.lv, simd_vextf(A.lv, n & 3)), A.ul[0] + A.ul[n & 3])
    LONGS(simd_vinsf1(simd_vextf2(A.iv), B.lv), k == 1 ? A.ul[2] : B.ul[k])
    /* A negative difference is a NaN with its sign set. */
    LANES(dv, ul, 4, simd_vsellt(simd_set_int256(-1, 0, 1, -n - 1), B.dv, C.dv), k % 3 ? C.ul[k] : B.ul[k])
    WORDS(simd_loade(C.iv, A.i + n % 8), A.u[n % 8])
    WORDS(simd_loade(C.uv, A.i + n % 8), A.u[n % 8])
    LONGS(simd_loade(C.lv, A.l + n % 4), A.ul[n % 4])
}

#ifdef __SWEMU_SLAVE__
/* Adds byte by byte, and returns what is carried out. */
static int add_bytes(struct trial *t, int sign, int is_signed, int sum)
{
    int k;
    for (k = 0; k < 32; k++) {
        int mask = is_signed && k == 31 ? -1 : 255;
        sum += (A.b[k] & mask) + sign * (B.b[k] & mask);
        t->want.b[k] = sum;
        sum >>= 8;
    }
    return sum;
}

/* Taking the carry into a sum of zeros reads it, and a second such sum leaves it at zero. */
#define CARRY(name, sign, is_signed)                                                                         \
    simd_uaddo_take_carry(1, 0), simd_uaddo_take_carry(1, 0);                                                \
    carry = 2 * add_bytes(t, sign, is_signed, 0);                                                            \
    simd_##name##_carry(A.lv, B.lv);                                                                         \
    t->got.lv = simd_##name##_carry(A.lv, B.lv);                                                             \
    judge(t, #name "_carry", 32);                                                                            \
    carry = add_bytes(t, sign, is_signed, carry);                                                            \
    t->got.lv = simd_##name##_take_carry(A.lv, B.lv);                                                        \
    judge(t, #name "_take_carry", 32);                                                                       \
    LANES(lv, l, 1, simd_uaddo_take_carry(0, 0), carry)

static void test_side(struct trial *t)
{
    int k, j, carry, n = t->n, table[8];
    unsigned mask = next(t);
    WORDS(simd_vshff(A.iv, B.iv, mask), (k < 4 ? B.u : A.u)[mask >> 4 * k & 7])
    LANES(dv, d, 4, simd_vshff(simd_set_doublev4(0, 1, 2, 3), simd_set_doublev4(4, 5, 6, 7), 0x78), "\4\6\3\1"[k])
    WORDS(simd_vlog2x(n & 15, A.iv, B.iv), truth(n & 15, 0, A.u[k], B.u[k]))
    asm volatile("wcsr %0, 0x82" : : "r"(n & 255));
    WORDS(simd_vlog3x(2, A.iv, B.iv, C.iv), truth(n & 255, A.u[k], B.u[k], C.u[k]))
    CARRY(uaddo, 1, 0) CARRY(usubo, -1, 0) CARRY(addo, 1, 1) CARRY(subo, -1, 1)

    memset(&t->want, 0, 32);
    for (k = 0; k < 4; k++) {
        unsigned long sum = 0;
        for (j = 0; j < 4; j++) {
            sum += (unsigned long)A.u[k] * B.u[j] + t->want.u[k + j];
            t->want.u[k + j] = sum;
            sum >>= 32;
        }
        t->want.u[k + 4] = sum;
    }
    t->got.lv = simd_umulqa(A.lv, B.lv);
    judge(t, "umulqa", 32);

    memcpy(table, &B, 32);
    for (k = 7; k > 0; k--)
        simd_selldw(A.iv & 28, table, k);
    WORDS(simd_selldw(A.iv & 28, table, 0), table[A.u[k] >> 2 & 7])
    WORDS(simd_lookup(A.iv & 28, table), table[A.u[k] >> 2 & 7])
}
#else
static long clamp(long value, int bits)
{
    long limit = 1L << (bits - 1);
    return value < -limit ? -limit : value >= limit ? limit - 1 : value;
}

static void test_side(struct trial *t)
{
    int k, ones = 0, zeros = 256;
    WORDS(simd_vlog(t->n & 255, A.iv, B.iv, C.iv), truth(t->n & 255, A.u[k], B.u[k], C.u[k]))
    WORDS(simd_vcmpeqw(A.iv, B.iv), A.i[k] == B.i[k])
    WORDS(simd_vcmplew(A.iv, B.iv), A.i[k] <= B.i[k])
    WORDS(simd_vcmpltw(A.iv, B.iv), A.i[k] < B.i[k])
    WORDS(simd_vcmpulew(A.iv, B.iv), A.u[k] <= B.u[k])
    WORDS(simd_vcmpultw(A.iv, B.iv), A.u[k] < B.u[k])
    WORDS(simd_vseleqw(A.iv, B.iv, C.iv), A.i[k] == 0 ? B.u[k] : C.u[k])
    WORDS(simd_vselltw(A.iv, B.iv, C.iv), A.i[k] < 0 ? B.u[k] : C.u[k])
    WORDS(simd_vsellew(A.iv, B.iv, C.iv), A.i[k] <= 0 ? B.u[k] : C.u[k])
    WORDS(simd_vsellbcw(A.iv, B.iv, C.iv), A.u[k] % 2 == 0 ? B.u[k] : C.u[k])
    LANES(iv, i, 8, simd_vucaddw(A.iv, B.iv), clamp((long)A.i[k] + B.i[k], 32))
    LANES(iv, i, 8, simd_vucsubw(A.iv, B.iv), clamp((long)A.i[k] - B.i[k], 32))
    LANES(iv, h, 16, simd_vucaddh(A.iv, B.iv), clamp(A.h[k] + B.h[k], 16))
    LANES(iv, h, 16, simd_vucsubh(A.iv, B.iv), clamp(A.h[k] - B.h[k], 16))
    LANES(iv, b, 32, simd_vucaddb(A.iv, B.iv), clamp(A.b[k] + B.b[k], 8))
    LANES(iv, b, 32, simd_vucsubb(A.iv, B.iv), clamp(A.b[k] - B.b[k], 8))
    WORDS(simd_vcpyw(A.iv), A.u[0])
    A.lv >>= t->n;
    for (k = 0; k < 256; k++)
        if (bit(&A, k))
            ones++, zeros = 255 - k;
    LANES(iv, i, 1, simd_ctpopow(A.lv), ones)
    LANES(iv, i, 1, simd_ctlzow(A.lv), zeros)
}
#endif

static int count_failures(unsigned long seed, int trials)
{
    struct trial trial, *t = &trial;
    memset(t, 0, sizeof trial);
    t->seed = seed * 0x9e3779b97f4a7c15UL;
    while (trials--) {
        t->n = next(t) % 1024;
        test_doublev4(t);
        test_floatv4(t);
        fill_bits(t, &A), fill_bits(t, &B), fill_bits(t, &C);
        test_integers(t);
        test_side(t);
    }
    return t->failures;
}
