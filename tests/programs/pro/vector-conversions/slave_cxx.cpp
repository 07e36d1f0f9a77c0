/* The conversions of C++. */
extern "C" {
#include <simd.h>
}

extern "C" doublev8 power_of_two(doublev8 exponent)
{
    return simd_vcastld(simd_sllx(int512(exponent) + 1023, 52));
}

extern "C" floatv8 mix(int512 a, float16v32 b, floatv8 c)
{
    return static_cast<doublev8>(a) + b[5] + c;
}

template <class T> long rounded_lane(T x)
{
    return ((int512)x)[1];
}

template <class T> double sum(T x)
{
    doublev8 total = 0;
    total += (doublev8)x;
    return simd_reduc_plusd(simd_vmuld(total, x));
}

struct pair {
    doublev8 low, high;
    pair(double x) : low(x), high(2 * x) {}
};

static const char *kind(doublev8) { return "doubles"; }
static const char *kind(float16v32) { return "halves"; }

extern "C" void templates(void)
{
    pair p(1.3);
    auto twice = [](const float16v32 &h) { return h + h; };
    printf("%ld %ld\n", rounded_lane(p.high), rounded_lane(7));
    printf("%g %g %g\n", sum((int512)3), sum((floatv8)0.5), sum(2));
    int512 set = simd_set_doublev8(1, simd_reduc_plusd((doublev8)(int512)3), 0, 0, 0, 0, 0, 0);
    int512 listed = (doublev8){5, 6.7};
    printf("%ld %ld\n", set[1], listed[1]);
    printf("%s %s\n", kind(p.low * 2), kind(twice(1)));
}
