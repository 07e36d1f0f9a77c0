/* Operators with mixed operands, initialisers, and vectors where C wants a scalar. */
#include <float.h>
#include <math.h>
#include <simd.h>
#include <stdarg.h>

#define SHOW(type, ...) printf("%-30s", #__VA_ARGS__), show_##type(__VA_ARGS__)
#define FOUR(type, lane, format)                                                                             \
    static void show_##type(type v)                                                                          \
    {                                                                                                        \
        lane *e = (lane *)&v;                                                                                \
        printf(format format format format "\n", e[0], e[1], e[2], e[3]);                                    \
    }
FOUR(doublev4, double, " %.9g")
FOUR(floatv4, float, " %.9g")
FOUR(int256, long, " %lx")
FOUR(intv8, int, " %d")
#define LARGER(a, b) ({ typeof(a) a_ = (a), b_ = (b); simd_vsellt(a_ - b_, b_, a_); })

static void show_double(double x)
{
    printf(" %g\n", x);
}

static doublev4 second(int count, ...)
{
    va_list list;
    doublev4 v;
    va_start(list, count);
    va_arg(list, doublev4);
    v = va_arg(list, doublev4) + count;
    va_end(list);
    return v;
}

static floatv4 old_style(v, scale) floatv4 v; double scale;
{
    return v * scale;
}

static doublev4 ones = 1, first = {1}, listed = {1, 2, 3, 4}, set = simd_set_doublev4(4, 3, 2, 1);
static doublev4 each[2] = {5, 6}, braced[] = {{5, 6}, {7}}, flat[2] = {1, 2, 3, 4, 5, 6, 7, 8};
static int256 minus_two = -2;
static floatv4 tenth = 0.1;

int main(void)
{
    doublev4 d = {1, 2, 3, 4}, tiny = 0x1.000001p-24;
    register floatv4 f = {1, 2, 3, 4};
    floatv4 table[2] = {1, 2};
    intv8 i = {-8, 8, 1, 0};
    uintv8 u = i;
    int256 w = 1, wide[2] = {1, 3};
    double x = 1, lanes[4] = {10, 11, 12, 13};
    long double big = LDBL_MAX;
    char buffer[80] __attribute__((aligned(32)));
    volatile int odd = 4;
    int n = 0;

    SHOW(doublev4, ones), SHOW(doublev4, first), SHOW(doublev4, listed), SHOW(doublev4, set);
    SHOW(doublev4, each[1]), SHOW(doublev4, braced[0]), SHOW(doublev4, flat[1]);
    SHOW(int256, minus_two), SHOW(floatv4, tenth);
    SHOW(doublev4, (doublev4){f, 9});
    SHOW(doublev4, f * 0.1), SHOW(doublev4, d * 0.1), SHOW(doublev4, f + d * 0.1), SHOW(doublev4, 1 / -f);
    SHOW(doublev4, n ? f : 0.1), SHOW(doublev4, d ? d : f);
    SHOW(doublev4, LARGER(f * 1.5, 4));
    SHOW(floatv4, f += tiny);
    SHOW(floatv4, table[n++] *= d), SHOW(double, n);
    SHOW(floatv4, (f) = 2), SHOW(doublev4, d -= f), SHOW(double, x += d * 3);
    SHOW(intv8, i >> 1), SHOW(intv8, u >> 1), SHOW(intv8, i << 33), SHOW(intv8, i + 1.5), SHOW(intv8, ~i ^ u);
    SHOW(intv8, i <<= odd * 8 + 1), SHOW(intv8, i += 2L);
    SHOW(int256, w << 70), SHOW(int256, w << 200 >> 137 | 5), SHOW(int256, minus_two >> 4);
    SHOW(int256, w <<= 65), SHOW(int256, wide[n--] <<= 127), SHOW(int256, w |= -16), SHOW(int256, w & u);
    SHOW(double, d < 0), SHOW(double, !i), SHOW(double, d && f), SHOW(double, lanes[i + 16]);
    SHOW(double, *(lanes + (i + 17))), SHOW(double, fabs(d)), SHOW(double, 1 << (i + 17));
    SHOW(double, d[3] * 2), SHOW(doublev4, f[1] + d), SHOW(floatv4, n ? d[0] : d[3]), SHOW(double, d[1] = f);
    SHOW(doublev4, second(2, ones, listed)), SHOW(floatv4, old_style(f, 0.5));
    SHOW(double, big > DBL_MAX), SHOW(double, sqrtl(4.0L) * 2), SHOW(double, big < HUGE_VALL * 2);
    SHOW(doublev4, listed * 2.0L), SHOW(double, isnan(d / 0 * 0)), SHOW(double, !signbit(listed));
    SHOW(doublev4, x++ ?: f), SHOW(doublev4, listed - 1 ?: f), SHOW(doublev4, f ?: listed), SHOW(double, x);
    SHOW(double, __real__(double _Complex) listed), SHOW(double, ({ double _Complex z = set; __real__ z; }));
    switch (i = 3) {
    case 2 ... 3:
        SHOW(intv8, i);
    }
    for (i = 3; i; i -= 1)
        n++;
    while (i + 2)
        i -= 1;
    if (d)
        printf("%d %d %g\n", n, i, d);
    simd_store(listed, buffer + odd);
    SHOW(doublev4, *(doublev4 *)(buffer + odd) + 1);
    printf("%d %d %d %d\n", (int)sizeof(floatv4), (int)__alignof__(doublev4), (int)sizeof(intv4), (int)sizeof(floatv2));
    return 0;
}
