/* Random operands, and a scalar view of their lanes. Halves are computed here without the type _Float16. */
#include <math.h>
#include <simd.h>
#include <string.h>

typedef union {
    doublev8 vd;
    floatv8 vs;
    float16v32 vh;
    intv16 vw;
    int512 vl;
    uint512 vu;
    double d[8];
    float s[8];
    unsigned short h[32];
    int w[16];
    long l[8];
    unsigned char bytes[64];
} reg;

/* Each has the letter that ends its intrinsics' names. */
struct format {
    int lanes, bits, fraction_bits;
};
static const struct format format_d = {8, 64, 52}, format_s = {8, 32, 23}, format_h = {32, 16, 10},
                           format_w = {16, 32, 0}, format_l = {8, 64, 0};

struct trial {
    reg a, b, c, got;
    unsigned long seed;
    int n, failures;
};

#define APART static __attribute__((noinline))

APART unsigned long next(struct trial *t)
{
    t->seed ^= t->seed << 13;
    t->seed ^= t->seed >> 7;
    t->seed ^= t->seed << 17;
    return t->seed;
}

/* Bits outside the vector are zero. */
APART unsigned long field(const reg *r, int first, int count)
{
    unsigned long bits = 0;
    for (int i = first + count - 1; i >= first; i--)
        bits = bits << 1 | (i >= 0 && i < 512 && r->bytes[i / 8] >> i % 8 & 1);
    return bits;
}

APART unsigned long bits_of(const struct format *f, const reg *r, int k)
{
    return f->bits == 64 ? r->l[k] : f->bits == 32 ? (unsigned)r->w[k] : r->h[k];
}

APART double value_of(const struct format *f, const reg *r, int k)
{
    if (f != &format_h)
        return f == &format_d ? r->d[k] : r->s[k];
    int exponent = r->h[k] >> 10 & 31, fraction = r->h[k] & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY) : exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return r->h[k] >> 15 ? -size : size;
}

APART double rounded(const struct format *f, double x)
{
    if (f != &format_h || !isfinite(x))
        return f == &format_s ? (float)x : x;
    int unit = fabs(x) < 0x1p-14 ? -24 : ilogb(x) - 10;
    x = ldexp(rint(ldexp(x, -unit)), unit);
    return fabs(x) > 65504 ? x * INFINITY : x;
}

APART void fill_bits(struct trial *t, reg *r)
{
    static const unsigned long edges[] = {0, -1UL, 1UL << 63, 0x7fffffff80000000UL, 0x80007c003c000001UL, 1};
    for (int k = 0; k < 8; k++)
        r->l[k] = next(t) % 3 ? next(t) : edges[next(t) % 6];
}

/* Doubles and floats have few bits, so that a product is exact and fusing changes nothing. */
APART void fill_numbers(struct trial *t, const struct format *f, reg *r)
{
    static const double edges[] = {0.0, -0.0, 1.0, -1.0, INFINITY, NAN};
    fill_bits(t, r);
    for (int k = 0; k < f->lanes; k++) {
        double x = t->n % 2 && next(t) % 2 ? edges[next(t) % 6] : ((long)(next(t) % 2001) - 1000.5) / 8;
        if (f == &format_d)
            r->d[k] = x;
        else if (f == &format_s)
            r->s[k] = x;
        else if (t->n % 2 == 0)
            r->h[k] = (next(t) & 0x8fff) | 0x3000;
    }
}

APART void fail(struct trial *t, const char *name, int k)
{
    if (t->failures++ < 3)
        printf("%s is wrong in lane %d\n", name, k);
}

APART void expect_bits(struct trial *t, const char *name, const struct format *f, int k, unsigned long want)
{
    if ((bits_of(f, &t->got, k) ^ want) << (64 - f->bits))
        fail(t, name, k);
}

APART void expect_value(struct trial *t, const char *name, const struct format *f, int k, double exact)
{
    double got = value_of(f, &t->got, k), want = rounded(f, exact);
    if (isnan(want) ? !isnan(got) : got != want || !signbit(got) != !signbit(want))
        fail(t, name, k);
}
