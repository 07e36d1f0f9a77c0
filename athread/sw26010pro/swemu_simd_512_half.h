/* Part of simd.h: what only half precision has. Only simd.h may include it. */

/* ---- Fused multiply-add, rounded once on every host ---- */

/* Doubles hold the result closely enough. Hosts convert to halves only from floats, so the 29 bits that a
 * float lacks are first gathered into its last bit ("rounding to odd"), which keeps the final rounding right.
 */
__SWEMU_INLINE float16v32 simd_vmah(float16v32 __a, float16v32 __b, float16v32 __c)
{
    typedef float __floats __SWEMU_LANES(32, 64);
    typedef double __doubles __SWEMU_LANES(32, 64);
    typedef unsigned long __longs __SWEMU_LANES(32, 64);
    unsigned long __lacking = (1UL << 29) - 1;
    __longs __sum =
        (__longs)(__builtin_convertvector(__a, __doubles) * __builtin_convertvector(__b, __doubles) +
                  __builtin_convertvector(__c, __doubles));
    __sum = (__sum | ((__sum & __lacking) + __lacking)) & ~__lacking;
    return __builtin_convertvector(__builtin_convertvector((__doubles)__sum, __floats), float16v32);
}

#define simd_vmsh(a, b, c) simd_vmah(a, b, -__SWEMU_H(c))
#define simd_vnmah(a, b, c) simd_vmah(-__SWEMU_H(a), b, c)
#define simd_vnmsh(a, b, c) simd_vmah(-__SWEMU_H(a), b, -__SWEMU_H(c))

__SWEMU_INLINE _Float16 sqrth(_Float16 __x)
{
    return __builtin_elementwise_sqrt(__x);
}

/* ---- Conversions: float lane i goes with half lane 4i + part ---- */

typedef _Float16 __swemu_eight_halves __SWEMU_LANES(8, 16);
typedef unsigned short __swemu_eight_shorts __SWEMU_LANES(8, 16);

__SWEMU_INLINE floatv8 simd_vfcvths(float16v32 __a, int __part)
{
    __swemu_eight_shorts __bits =
        __builtin_convertvector((uint512)__a >> 16 * (__part & 3), __swemu_eight_shorts);
    return __builtin_convertvector((__swemu_eight_halves)__bits, floatv8);
}

__SWEMU_INLINE float16v32 simd_vfcvtsh(floatv8 __a, int __part)
{
    __swemu_eight_shorts __bits = (__swemu_eight_shorts) __builtin_convertvector(__a, __swemu_eight_halves);
    return (float16v32)(__builtin_convertvector(__bits, uint512) << 16 * (__part & 3));
}

/* ---- The format of a half, which here is always IEEE binary16 ---- */

#define set_fp16_mode() ((void)0)

#define __SWEMU_BFLOAT16 __attribute__((__unavailable__("swemu does not support the bfloat16 format")))
void set_bf16_mode(void) __SWEMU_BFLOAT16;
_Float16 fcvthh(_Float16) __SWEMU_BFLOAT16;
float16v32 vfcvthh(float16v32) __SWEMU_BFLOAT16;
float16v32 simd_vfcvthh(float16v32) __SWEMU_BFLOAT16;
void convert_float16(void *, const void *, int) __SWEMU_BFLOAT16;
void simd_convert_float16(void *, const void *, int) __SWEMU_BFLOAT16;
