/* The conversions of C, and every way to print. */
#include <crts.h>
#define odd 1
#include <simd.h>

_Static_assert(sizeof(floatv8) == 32 && _Alignof(floatv8) == 32 && _Alignof(intv16) == 64, "layout");

static float16v32 limit = 255.0f;
static __thread_local doublev8 thirds[2] = {1.0 / 3, 2.0 / 3};
static const struct {
    int512 bias;
    floatv8 scale;
} constants = {1023, (floatv8)2};
static intv16 counting = simd_set_intv16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

/* In the C++ file. */
doublev8 power_of_two(doublev8 exponent);
floatv8 mix(int512 a, float16v32 b, floatv8 c);
void templates(void);

void kernel(void *unused)
{
    if (CRTS_tid != 0)
        return;
    doublev8 d = {-2.5, -1.5, -0.6, 0.4, 0.5, 1.5, 2.6};
    int512 nearest = d;
    simd_print_int512(nearest);
    nearest += thirds[1];
    simd_print_uint512(nearest + constants.bias);
    simd_print_doublev8(power_of_two(d));
    simd_print_floatv8(mix(3, limit, d) * constants.scale);
    simd_print_intv16((int512)counting << 32);
    simd_print_uintv16(counting < 2);
    simd_print_intv16(counting & 1 ? counting : -1);

    _Float16 halves[32] __attribute__((aligned(64)));
    limit[0] = 2;
    simd_store(limit * 0.5f, halves);
    printf("%g %g\n", (double)halves[0], (double)halves[odd]);
    simd_print_float16v32(limit);
    simd_print_float16v32_X(limit);
    simd_print_intv16_X(counting);
    simd_print_uintv16_X(255);
    simd_print_int512_X(-1);
    simd_print_uint512_X(simd_srlx(1, 4));
    simd_print_floatv8_X(1);
    simd_fprint_doublev8_X(stdout, 1);
    templates();
}
