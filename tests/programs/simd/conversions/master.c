/* Every pair of types, in every place where C converts, against a model that works on bytes. */
#include <simd.h>
#include <stdlib.h>
#include <string.h>

#define SOURCES(X, to) X(int, to) X(long, to) X(float, to) X(double, to) X(intv8, to) X(uintv8, to)          \
    X(int256, to) X(uint256, to) X(floatv4, to) X(doublev4, to)
#define PAIRS(X) SOURCES(X, int) SOURCES(X, double) SOURCES(X, intv8) SOURCES(X, uintv8) SOURCES(X, int256)  \
    SOURCES(X, uint256) SOURCES(X, floatv4) SOURCES(X, doublev4)

#define ENUMERATE(type, unused) is_##type,
enum type { SOURCES(ENUMERATE, ) };

typedef union {
    int i[8];
    unsigned u[8];
    long l[4];
    unsigned long ul[4];
    float f[4];
    double d[4];
} bytes;

static int failures, checks;

static bytes draw(enum type type, enum type to)
{
    bytes b;
    int k, low = to == is_uintv8 ? 0 : -50000;
    for (k = 0; k < 4; k++)
        if (type == is_float || type == is_floatv4)
            b.f[k] = (low + lrand48() % 100000) / 7.0;
        else if (type == is_double || type == is_doublev4)
            b.d[k] = (low + lrand48() % 100000) / 7.0;
        else
            b.i[2 * k] = mrand48(), b.i[2 * k + 1] = mrand48() & ~(1 << 29);
    return b;
}

/* A long double holds any lane exactly, and must not be taken for a vector itself. */
static bytes model(bytes in, enum type from, enum type to)
{
    bytes out = in;
    int k, whole = from != is_float && from != is_double && from < is_floatv4;
    long double lane = from == is_int || from == is_intv8       ? in.i[0] * 1.0L
                       : from == is_uintv8                      ? in.u[0]
                       : from == is_uint256                     ? in.ul[0]
                       : whole                                  ? in.l[0]
                       : from == is_float || from == is_floatv4 ? (long double)in.f[0]
                                                                : in.d[0];
    long integer = from == is_uint256 ? in.l[0] : (long)lane;
    for (k = 0; k < 4; k++)
        if (from >= is_intv8 && to >= is_intv8) {
            if (from == is_floatv4 && to != from)
                out.d[k] = in.f[k];
            else if (to == is_floatv4 && to != from)
                out.f[k] = in.d[k];
        } else if (to == is_int || to == is_intv8 || to == is_uintv8)
            out.i[k] = out.i[k + 4] = integer;
        else if (to == is_int256 || to == is_uint256)
            out.l[k] = k == 0 ? integer : -(integer < 0);
        else if (to == is_floatv4)
            out.f[k] = lane;
        else
            out.d[k] = lane;
    return out;
}

static void judge(const char *what, const void *got, const bytes *want, size_t size)
{
    checks++;
    if (memcmp(got, want, size) != 0 && failures++ < 20)
        printf("wrong: %s\n", what);
}

#define PLACE(from, to, expression)                                                                          \
    {                                                                                                        \
        __typeof__(expression) got = expression;                                                             \
        judge(#from " to " #to " in " #expression, &got, &want, sizeof got == sizeof(to) ? sizeof got : 32); \
    }

#define DEFINE(from, to)                                                                                     \
    static to return_##from##_##to(from x) { return x; }                                                     \
    static to pass_##from##_##to(to x) { return x; }                                                         \
    static void test_##from##_##to(void)                                                                     \
    {                                                                                                        \
        bytes in = draw(is_##from, is_##to), want = model(in, is_##from, is_##to);                           \
        from x;                                                                                              \
        memcpy(&x, &in, sizeof x);                                                                           \
        {                                                                                                    \
            to initialised = x, assigned, array[2] = {x, x}, placed[3] = {[2] = x};                          \
            struct pair { char first; to second; } pair = {1, x}, named = {.second = x};                     \
            to (*pointer)(to) = pass_##from##_##to;                                                          \
            PLACE(from, to, initialised)                                                                     \
            PLACE(from, to, assigned = x)                                                                    \
            PLACE(from, to, array[1])                                                                        \
            PLACE(from, to, placed[2])                                                                       \
            PLACE(from, to, pair.second)                                                                     \
            PLACE(from, to, named.second)                                                                    \
            PLACE(from, to, ((struct pair){1, x}.second))                                                    \
            PLACE(from, to, (to)x)                                                                           \
            PLACE(from, to, return_##from##_##to(x))                                                         \
            PLACE(from, to, pass_##from##_##to(x))                                                           \
            PLACE(from, to, pointer(({ x; })))                                                               \
        }                                                                                                    \
    }
PAIRS(DEFINE)

#define RUN(from, to) test_##from##_##to();

int main(void)
{
    int trial;
    srand48(1);
    for (trial = 0; trial < 100; trial++) {
        PAIRS(RUN)
    }
    printf("%d checks, %d failures\n", checks, failures);
    return 0;
}
