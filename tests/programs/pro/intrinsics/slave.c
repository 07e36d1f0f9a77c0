/* Compares each intrinsic with a scalar model, on seeded random operands. */
#include <crts.h>

#include "lanes.h"

extern int failures[64];

#define A t->a
#define B t->b
#define C t->c
#define N t->n

/* `f` is the letter of the result's format, and the model gives lane k. */
#define CHECK(expect, f, call, model)          \
    t->got.v##f = call;                        \
    for (int k = 0; k < format_##f.lanes; k++) \
    expect(t, #call, &format_##f, k, model)
#define VALUES(f, call, model) CHECK(expect_value, f, call, model)
#define BITS(f, call, model) CHECK(expect_bits, f, call, model)
#define X value_of(format, &A, k)
#define Y value_of(format, &B, k)
#define Z value_of(format, &C, k)
#define P bits_of(format, &A, k)
#define Q bits_of(format, &B, k)
#define R bits_of(format, &C, k)
#define SIGN (1UL << (format->bits - 1))
#define FRACTION ((1UL << format->fraction_bits) - 1)

static double plus(double x, double y) { return x + y; }
static double larger(double x, double y) { return x > y ? x : y; }
static double smaller(double x, double y) { return x < y ? x : y; }

APART double pairwise(const struct format *f, const reg *r, int first, int count, double (*combine)(double, double))
{
    if (count == 1)
        return value_of(f, r, first);
    return rounded(f, combine(pairwise(f, r, first, count / 2, combine), pairwise(f, r, first + count / 2, count / 2, combine)));
}

/* Lane `index` of a followed by b. */
APART unsigned long picked(const struct trial *t, const struct format *f, int index)
{
    return bits_of(f, index < f->lanes ? &A : &B, index % f->lanes);
}

APART unsigned long by_table(int table, unsigned long a, unsigned long b, unsigned long c)
{
    unsigned long result = 0;
    for (int i = 0; i < 64; i++)
        result |= (table >> (4 * (a >> i & 1) + 2 * (b >> i & 1) + (c >> i & 1)) & 1UL) << i;
    return result;
}

#define FLOATING(f, select, letters) \
    const struct format *format = &format_##f; \
    fill_numbers(t, format, &A), fill_numbers(t, format, &B), fill_numbers(t, format, &C); \
    VALUES(f, simd_vadd##f(A.v##f, B.v##f), X + Y); \
    VALUES(f, simd_vsub##f(A.v##f, B.v##f), X - Y); \
    VALUES(f, simd_vmul##f(A.v##f, B.v##f), X * Y); \
    VALUES(f, simd_vdiv##f(A.v##f, B.v##f), X / Y); \
    VALUES(f, simd_vsqrt##f(A.v##f), sqrt(X)); \
    VALUES(f, simd_vma##f(A.v##f, B.v##f, C.v##f), X * Y + Z); \
    VALUES(f, simd_vms##f(A.v##f, B.v##f, C.v##f), X * Y - Z); \
    VALUES(f, simd_vnma##f(A.v##f, B.v##f, C.v##f), -X * Y + Z); \
    VALUES(f, simd_vnms##f(A.v##f, B.v##f, C.v##f), -X * Y - Z); \
    VALUES(f, simd_smax##f(A.v##f, B.v##f), larger(X, Y)); \
    VALUES(f, simd_smin##f(A.v##f, B.v##f), smaller(X, Y)); \
    BITS(f, simd_vcpys##f(A.v##f, B.v##f), (P & SIGN) | (Q & ~SIGN)); \
    BITS(f, simd_vcpysn##f(A.v##f, B.v##f), (~P & SIGN) | (Q & ~SIGN)); \
    BITS(f, simd_vcpyse##f(A.v##f, B.v##f), (P & ~FRACTION) | (Q & FRACTION)); \
    VALUES(f, simd_vfcmpeq##f(A.v##f, B.v##f), X == Y); \
    VALUES(f, simd_vfcmple##f(A.v##f, B.v##f), X <= Y); \
    VALUES(f, simd_vfcmplt##f(A.v##f, B.v##f), X < Y); \
    VALUES(f, simd_vfcmpun##f(A.v##f, B.v##f), isunordered(X, Y)); \
    VALUES(f, select##eq##f(A.v##f, B.v##f, C.v##f), X == 0 ? Y : Z); \
    VALUES(f, select##le##f(A.v##f, B.v##f, C.v##f), X == 0 || P & SIGN ? Y : Z); \
    VALUES(f, select##lt##f(A.v##f, B.v##f, C.v##f), X != 0 && P & SIGN ? Y : Z); \
    VALUES(f, simd_reduc_plus##f(A.v##f), pairwise(format, &A, 0, format->lanes, plus)); \
    VALUES(f, simd_reduc_smax##f(A.v##f), pairwise(format, &A, 0, format->lanes, larger)); \
    VALUES(f, simd_reduc_smin##f(A.v##f), pairwise(format, &A, 0, format->lanes, smaller)); \
    VALUES(f, simd_vcpy##letters(N / 3.0), N / 3.0); \
    VALUES(f, simd_vext##letters(A.v##f, N), value_of(format, &A, N % format->lanes)); \
    VALUES(f, simd_vins##letters(7, A.v##f, N), k == N % format->lanes ? 7 : X); \
    VALUES(f, simd_loade(t->got.v##f, &A), value_of(format, &A, 0))

#define DOUBLE_OR_FLOAT(f) \
    VALUES(f, simd_vabs##f(A.v##f), fabs(X)); \
    VALUES(f, simd_vfrec##f(A.v##f), 1 / X); \
    VALUES(f, simd_vfrecp##f(A.v##f), 1 / X); \
    VALUES(f, simd_vrsqrt##f(A.v##f), 1 / rounded(format, sqrt(X))); \
    BITS(f, simd_vcon##f(A.v##f, B.v##f, (void *)(long)N), picked(t, format, k + N / (format->bits / 8) % 8))

/* The forms with a lane in their name must agree with those that take its number. */
#define INSERT(n, f, letters) t->got.v##f = simd_vins##letters##n(n + 1, t->got.v##f);
#define EXTRACT(n, f, letters) t->got.f[n] = simd_vext##letters##n(A.v##f);
#define EIGHT(step, ...) step(0, __VA_ARGS__) step(1, __VA_ARGS__) step(2, __VA_ARGS__) step(3, __VA_ARGS__) step(4, __VA_ARGS__) step(5, __VA_ARGS__) step(6, __VA_ARGS__) step(7, __VA_ARGS__)
#define SIXTEEN(step, ...) EIGHT(step, __VA_ARGS__) step(8, __VA_ARGS__) step(9, __VA_ARGS__) step(10, __VA_ARGS__) step(11, __VA_ARGS__) step(12, __VA_ARGS__) step(13, __VA_ARGS__) step(14, __VA_ARGS__) step(15, __VA_ARGS__)
#define EACH_LANE(all, step, f, letters) (__extension__({ all(step, f, letters) t->got.v##f; }))

APART void check_doubles(struct trial *t)
{
    FLOATING(d, simd_vfsel, fd);
    DOUBLE_OR_FLOAT(d);
    VALUES(d, EACH_LANE(EIGHT, INSERT, d, fd), k + 1);
    VALUES(d, EACH_LANE(EIGHT, EXTRACT, d, fd), X);
    VALUES(d, simd_set_doublev8(0, 1, 2, 3, 4, 5, 6, N), k < 7 ? k : N);
    VALUES(d, simd_vfsqrtrecd(A.vd), 1 / sqrt(X));
    VALUES(d, simd_vnprsqrtd(A.vd), 1 / sqrt(X));
    VALUES(d, __builtin_sw_slave_vldd_f(A.d), X);
    VALUES(s, A.vd / 3, X / 3);
    BITS(l, A.vd * 8, isfinite(X) ? lrint(X * 8) : 1UL << 63);
    BITS(l, simd_vcastdl(A.vd), P);
    BITS(l, A.vd < B.vd, -(X < Y));
    VALUES(d, A.vd < B.vd ? A.vd : 2, X < Y ? X : 2);
    BITS(w, simd_vallzerod(simd_vinsfd(N % 2, -0.0, N / 2)), N % 2 == 0);
    fill_bits(t, &A);
    BITS(d, simd_vcastld(A.vl), P);
    VALUES(d, A.vl, A.l[k]);
    VALUES(d, A.vu, P);
    BITS(l, (uint512)(doublev8)(A.vu & -4096L), P & -4096L);
}

APART void check_floats(struct trial *t)
{
    FLOATING(s, simd_vfsel, fs);
    DOUBLE_OR_FLOAT(s);
    VALUES(s, EACH_LANE(EIGHT, INSERT, s, fs), k + 1);
    VALUES(s, EACH_LANE(EIGHT, EXTRACT, s, fs), X);
    VALUES(s, simd_set_floatv8(0, 1, 2, 3, 4, 5, 6, N), k < 7 ? k : N);
    VALUES(d, A.vs, X);
    BITS(l, A.vs, isfinite(X) ? lrint(X) : 1UL << 63);
    BITS(l, A.vs >= B.vs, -(X >= Y));
    VALUES(h, simd_vfcvtsh(A.vs, N % 4), k % 4 == N % 4 ? value_of(format, &A, k / 4) : 0);

    /* Lane k is the pair of fields 2k and 2k + 1. */
    int from[8];
    C.vl = 0;
    for (int k = 0; k < 8; k++) {
        from[k] = next(t) % 16;
        C.vl |= simd_sllx(simd_vinsl0(2 * from[k] | (2 * from[k] + 1) << 5, 0), 10 * k);
    }
    VALUES(s, simd_vshfs(A.vs, B.vs, C.vw), value_of(format, from[k] < 8 ? &A : &B, from[k] % 8));
    BITS(d, simd_vshfd(A.vd, B.vd, C.vw), picked(t, &format_d, from[k]));
}

APART void check_halves(struct trial *t)
{
    set_fp16_mode();
    FLOATING(h, simd_vsel, h);
    VALUES(h, simd_set_float16v32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, N), k < 31 ? k : N);
    VALUES(h, sqrth(A.vh[1]), sqrt(value_of(format, &A, 1)));
    VALUES(s, simd_vfcvths(A.vh, N % 4), value_of(format, &A, 4 * k + N % 4));
    BITS(h, simd_vshfh(A.vh, B.vh, C.vw), picked(t, format, field(&C, 6 * k, 6)));

    /* Each operator rounds. */
    VALUES(h, A.vh * B.vh + C.vh, rounded(format, X * Y) + Z);
    VALUES(h, A.vh + B.vh - C.vh, rounded(format, X + Y) - Z);
    for (int k = 0; k < 32; k++) {
        _Float16 a = A.vh[k], b = B.vh[k], c = C.vh[k];
        t->got.vh[k] = a * b + c - a;
        expect_value(t, "_Float16", format, k, rounded(format, rounded(format, X * Y) + Z) - X);
    }
    /* The product is halfway between two halves, and the addend is too small for a float to notice. */
    A.vh = 1536, B.vh = 1 + 3 / 1024.0, C.vh = 0x1p-24;
    VALUES(h, simd_vmah(A.vh, B.vh, C.vh), 1541);
    _Float16 x = 1536, y = 1 + 3 / 1024.0, z = 0x1p-24;
    VALUES(h, x * y + z, 1540);
}

#define INTEGER(f) \
    const struct format *format = &format_##f; \
    fill_bits(t, &A), fill_bits(t, &B), fill_bits(t, &C); \
    BITS(f, simd_vadd##f(A.v##f, B.v##f), P + Q); \
    BITS(f, simd_vsub##f(A.v##f, B.v##f), P - Q); \
    BITS(f, simd_vadd##f##i(A.v##f, N), P + N); \
    BITS(f, simd_vsub##f##i(A.v##f, N), P - N); \
    BITS(f, simd_vand##f(A.v##f, B.v##f), P & Q); \
    BITS(f, simd_vbis##f(A.v##f, B.v##f), P | Q); \
    BITS(f, simd_vxor##f(A.v##f, B.v##f), P ^ Q); \
    BITS(f, simd_vbic##f(A.v##f, B.v##f), P & ~Q); \
    BITS(f, simd_vornot##f(A.v##f, B.v##f), P | ~Q); \
    BITS(f, simd_vnot##f(A.v##f), ~P); \
    BITS(f, simd_vcpy##f(B.f[3]), B.f[3]); \
    BITS(f, simd_loade(t->got.v##f, B.f + 1), B.f[1]); \
    BITS(f, simd_vins##f(-7, A.v##f, N), k == N % format->lanes ? -7 : P)

/* Both the form that takes a vector and the one that takes a scalar. */
#define WORDS(name, model) \
    t->got.vw = name(A.vw, B.vw), C.vw = t->got.vw, t->got.vw = name##i(A.vw, B.w[N % 16]); \
    for (int k = 0; k < 32; k++) { \
        int a = A.w[k % 16], b = B.w[k < 16 ? k : N % 16]; \
        unsigned u = a, v = b; \
        if ((k < 16 ? C.w : t->got.w)[k % 16] != (int)(model)) \
            fail(t, #name, k); \
    }

#define SET_TABLE(n, first) WLOG3R##n((first + 7 * n) & 255);

APART void check_words(struct trial *t)
{
    INTEGER(w);
    int sum = 0;
    for (int k = 0; k < 16; k++)
        sum += A.w[k];
    BITS(w, simd_reduc_plusw(A.vw), sum);
    BITS(w, simd_vmulw(A.vw, B.vw), P * Q);
    BITS(w, simd_vdivw(A.vw, B.vw >> N), B.w[k] >> N % 32 ? (long)A.w[k] / (B.w[k] >> N % 32) : SIGN);
    BITS(w, simd_vextw(A.vw, N), A.w[N % 16]);
    BITS(w, EACH_LANE(SIXTEEN, INSERT, w, w), k + 1);
    BITS(w, EACH_LANE(SIXTEEN, EXTRACT, w, w), P);
    BITS(w, simd_set_intv16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, N), k < 15 ? k : N);
    BITS(w, simd_set_uintv16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, N), k < 15 ? k : N);
    BITS(w, simd_vshfw(A.vw, B.vw, C.vw), picked(t, format, field(&C, 5 * k, 5)));
    BITS(w, simd_vshfw(A.vw, B.vw, ((uintv16){0x29062080, 0x16a4a1e6, 0xee6b})), picked(t, format, k % 8 * 4 + k / 8));
    BITS(w, simd_vconw(A.vw, B.vw, (void *)(long)N), picked(t, format, k + N / 4 % 16));
    BITS(w, simd_vlog2xi(A.vw, B.vw, N % 16), by_table(N, 0, P, Q));
    BITS(w, simd_vlog2xi_i(A.vw, 77, N % 16), by_table(N, 0, P, 77));
    SIXTEEN(SET_TABLE, N)
    CRTS_ssync_array(); /* not for order: each core keeps its own tables */
    BITS(w, simd_vlog3ri(A.vw, B.vw, C.vw, N % 16), by_table(N + N % 16 * 7, P, Q, R));
    BITS(w, simd_vlog3rx(A.vl, B.vl, C.vl, N % 16), by_table(N + N % 16 * 7, P, Q, R));
    BITS(w, A.vw != B.vw, -(P != Q));
    WORDS(simd_vcmpeqw, a == b)
    WORDS(simd_vcmplew, a <= b)
    WORDS(simd_vcmpltw, a < b)
    WORDS(simd_vcmpulew, u <= v)
    WORDS(simd_vcmpultw, u < v)
    WORDS(simd_vsllw, u << v % 32)
    WORDS(simd_vsrlw, u >> v % 32)
    WORDS(simd_vsraw, a >> v % 32)
    WORDS(simd_vrolw, u << v % 32 | u >> -v % 32)
}

APART void check_longs(struct trial *t)
{
    INTEGER(l);
    BITS(l, EACH_LANE(EIGHT, INSERT, l, l), k + 1);
    BITS(l, simd_set_int512(0, 1, 2, 3, 4, 5, 6, N), k < 7 ? k : N);
    BITS(l, simd_set_uint512(0, 1, 2, 3, 4, 5, 6, N), k < 7 ? k : N);
    BITS(l, simd_sllx(A.vw, N), field(&A, 64 * k - N % 512, 64));
    BITS(l, simd_srlx(A.vl, N), field(&A, 64 * k + N % 512, 64));
    BITS(l, A.vl << N, field(&A, 64 * k - N % 512, 64));
    BITS(l, (C.vl = A.vl, C.vl >>= N), field(&A, 64 * k + N % 512, 64));
    BITS(l, simd_vlog2xx(A.vl, B.vl, N % 16), by_table(N, 0, P, Q));
    BITS(l, simd_vlog2xx_i(A.vl, 77, N % 16), by_table(N, 0, P, 77));
    BITS(w, simd_vallzerol(simd_vinsl(N % 2, 0, N / 2)), N % 2 == 0);
}

/* A move must leave every other byte of the memory alone. */
#define MOVE(f, load, store, offset, at) \
    memset(memory, 0, sizeof memory); \
    store(A.v##f, (char *)memory + offset); \
    memset(want, 0, sizeof want); \
    memcpy((char *)want + at, &A, sizeof A.v##f); \
    if (memcmp(memory, want, sizeof want)) \
        fail(t, #store, 0); \
    BITS(f, load(B.v##f, (char *)memory + offset), bits_of(&format_##f, &A, k))

APART void check_memory(struct trial *t)
{
    reg memory[2], want[2];
    int offset = N % 8 * 8;
    MOVE(h, simd_load, simd_store, 64, 64);
    MOVE(s, simd_load, simd_store, 32, 32);
    MOVE(d, simd_loadu, simd_storeu, offset, offset);
    MOVE(w, simd_load_u, simd_store_u, 64 + offset, 64);
    MOVE(s, simd_load_u, simd_store_u, offset, offset / 32 * 32);
}

void kernel(void *unused)
{
    struct trial trial = {.seed = 0x9e3779b97f4a7c15UL * (CRTS_tid + 1)}, *t = &trial;
    for (int round = 0; round < 4; round++) {
        N = next(t) % 1024;
        check_doubles(t);
        check_floats(t);
        check_halves(t);
        check_words(t);
        check_longs(t);
        check_memory(t);
    }
    failures[CRTS_tid] = t->failures;
}
