/* The SW26010-Pro's vectors: 512 bits on the slaves, and the SW26010's 256 bits on the master. Lane 0 is the
 * lowest address.
 *
 * Conversions between the types are the work of swgcc (compiler/front), which knows the seven __swemu_ type
 * names. It leaves the functions in swemu's headers alone, so in them a cast between vectors keeps the bits.
 * Macros expand in the user's code, and convert as that does. */
#pragma GCC system_header

#ifndef __SWEMU_SLAVE__
#include_next <simd.h>

#ifndef SWEMU_PRO_SIMD_H
#define SWEMU_PRO_SIMD_H

/* This chip's master has the slaves' sums too. Neighbours are added first. */
#define __SWEMU_SUM_4(v, i) ((v[i] + v[i + 1]) + (v[i + 2] + v[i + 3]))
#define __SWEMU_SUM(name, type, lane, sum) \
    __SWEMU_INLINE lane name(type __v)     \
    {                                      \
        return sum;                        \
    }
__SWEMU_SUM(simd_reduc_plusw, intv8, int, __SWEMU_SUM_4(__v, 0) + __SWEMU_SUM_4(__v, 4))
__SWEMU_SUM(simd_reduc_pluss, floatv4, float, __SWEMU_SUM_4(__v, 0))
__SWEMU_SUM(simd_reduc_plusd, doublev4, double, __SWEMU_SUM_4(__v, 0))

#endif
#elif !defined SWEMU_PRO_SIMD_H
#define SWEMU_PRO_SIMD_H

#include <swemu_simd_common.h>

typedef int __swemu_intv16 __SWEMU_LANES(16, 64);
typedef unsigned __swemu_uintv16 __SWEMU_LANES(16, 64);
typedef long __swemu_int512 __SWEMU_LANES(8, 64);
typedef unsigned long __swemu_uint512 __SWEMU_LANES(8, 64);
typedef _Float16 __swemu_float16v32 __SWEMU_LANES(32, 64);
typedef float __swemu_floatv8 __SWEMU_LANES(8, 32);
typedef double __swemu_doublev8 __SWEMU_LANES(8, 64);

typedef __swemu_intv16 intv16;
typedef __swemu_uintv16 uintv16;
typedef __swemu_int512 int512;
typedef __swemu_uint512 uint512;
typedef __swemu_float16v32 float16v32;
typedef __swemu_floatv8 floatv8;
typedef __swemu_doublev8 doublev8;

/* The bits of a floatv8, and of a float16v32. */
typedef unsigned __swemu_float_bits __SWEMU_LANES(8, 32);
typedef unsigned short __swemu_half_bits __SWEMU_LANES(32, 64);

/* ---- Memory ---- */

/* The copy has the value's true type, which compiler/front does not know for every expression. */
#define __SWEMU_WITH_COPY(store, v, p)    \
    __extension__({                       \
        __auto_type __swemu_stored = (v); \
        store(__swemu_stored, p);         \
    })
#define simd_store(v, p) __SWEMU_WITH_COPY(__SWEMU_STORE, v, p)
#define simd_storeu(v, p) __SWEMU_WITH_COPY(__SWEMU_STOREU, v, p)

#define __SWEMU_ROUND_DOWN(v, p) __builtin_align_down((char *)(p), sizeof(v))
#define __SWEMU_STORE_BELOW(v, p) __SWEMU_STORE(v, __SWEMU_ROUND_DOWN(v, p))
#define simd_load_u(v, p) simd_load(v, __SWEMU_ROUND_DOWN(v, p))
#define simd_store_u(v, p) __SWEMU_WITH_COPY(__SWEMU_STORE_BELOW, v, p)

/* clang-format off */
#define simd_loade(v, p)                                                                       \
    ((v) = *(__typeof__(__SWEMU_CHOOSE(v, (long *)0,                                           \
                                       __swemu_intv16 : (int *)0, __swemu_uintv16 : (int *)0,  \
                                       __swemu_float16v32 : (_Float16 *)0,                     \
                                       __swemu_floatv8 : (float *)0,                           \
                                       __swemu_doublev8 : (double *)0)))(p))
/* clang-format on */

#define __builtin_sw_slave_vldd_f(p) (+*(__swemu_doublev8 *)(p))

/* ---- Building and printing ---- */

/* In C++, compiler/front sees every argument of a function, but only the first element of a list. */
#ifdef __cplusplus
#if __cplusplus >= 201103L
#define __SWEMU_CONSTEXPR constexpr
#else
#define __SWEMU_CONSTEXPR
#endif
#define __SWEMU_NAMES_8(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7
#define __SWEMU_NAMES_16(x) __SWEMU_NAMES_8(x##0), __SWEMU_NAMES_8(x##1)
#define __SWEMU_NAMES_32(x) __SWEMU_NAMES_16(x##0), __SWEMU_NAMES_16(x##1)
#define __SWEMU_SETTER(type, lane, count)                                                     \
    __SWEMU_INLINE __SWEMU_CONSTEXPR type __swemu_set_##type(__SWEMU_NAMES_##count(lane __e)) \
    {                                                                                         \
        return __extension__(type){__SWEMU_NAMES_##count(__e)};                               \
    }
__SWEMU_SETTER(intv16, int, 16)
__SWEMU_SETTER(uintv16, unsigned, 16)
__SWEMU_SETTER(int512, long, 8)
__SWEMU_SETTER(uint512, unsigned long, 8)
__SWEMU_SETTER(float16v32, _Float16, 32)
__SWEMU_SETTER(floatv8, float, 8)
__SWEMU_SETTER(doublev8, double, 8)
#define __SWEMU_SET(type, ...) ((__swemu_##type)__swemu_set_##type(__VA_ARGS__))
#else
#define __SWEMU_SET(type, ...) (__extension__(__swemu_##type){__VA_ARGS__})
#endif

#define simd_set_intv16(...) __SWEMU_SET(intv16, __VA_ARGS__)
#define simd_set_uintv16(...) __SWEMU_SET(uintv16, __VA_ARGS__)
#define simd_set_int512(...) __SWEMU_SET(int512, __VA_ARGS__)
#define simd_set_uint512(...) __SWEMU_SET(uint512, __VA_ARGS__)
#define simd_set_float16v32(...) __SWEMU_SET(float16v32, __VA_ARGS__)
#define simd_set_floatv8(...) __SWEMU_SET(floatv8, __VA_ARGS__)
#define simd_set_doublev8(...) __SWEMU_SET(doublev8, __VA_ARGS__)

/* One call prints the whole line, so that the lines of different cores do not mix. */
#define __SWEMU_FORMAT_8(f) f ", " f ", " f ", " f ", " f ", " f ", " f ", " f
#define __SWEMU_FORMAT_16(f) __SWEMU_FORMAT_8(f) ", " __SWEMU_FORMAT_8(f)
#define __SWEMU_FORMAT_32(f) __SWEMU_FORMAT_16(f) ", " __SWEMU_FORMAT_16(f)
#define __SWEMU_DOWN_8(v, n) v[n + 7], v[n + 6], v[n + 5], v[n + 4], v[n + 3], v[n + 2], v[n + 1], v[n]
#define __SWEMU_DOWN_16(v, n) __SWEMU_DOWN_8(v, n + 8), __SWEMU_DOWN_8(v, n)
#define __SWEMU_DOWN_32(v, n) __SWEMU_DOWN_16(v, n + 16), __SWEMU_DOWN_16(v, n)

#define __SWEMU_PRINT(name, type, count, format, values)                                              \
    __SWEMU_INLINE void simd_fprint_##name(FILE *__file, type __v)                                    \
    {                                                                                                 \
        fprintf(__file, "[ " __SWEMU_FORMAT_##count(format) " ]\n", __SWEMU_DOWN_##count(values, 0)); \
    }                                                                                                 \
    __SWEMU_INLINE void simd_print_##name(type __v)                                                   \
    {                                                                                                 \
        simd_fprint_##name(stdout, __v);                                                              \
    }

__SWEMU_PRINT(intv16, intv16, 16, "%d", __v)
__SWEMU_PRINT(uintv16, uintv16, 16, "%u", __v)
__SWEMU_PRINT(int512, int512, 8, "%ld", __v)
__SWEMU_PRINT(uint512, uint512, 8, "%lu", __v)
__SWEMU_PRINT(float16v32, float16v32, 32, "%e", (double)__v)
__SWEMU_PRINT(floatv8, floatv8, 8, "%e", __v)
__SWEMU_PRINT(doublev8, doublev8, 8, "%e", __v)
__SWEMU_PRINT(intv16_X, intv16, 16, "0x%x", __v)
__SWEMU_PRINT(uintv16_X, uintv16, 16, "0x%x", __v)
__SWEMU_PRINT(int512_X, int512, 8, "0x%lx", __v)
__SWEMU_PRINT(uint512_X, uint512, 8, "0x%lx", __v)
__SWEMU_PRINT(float16v32_X, float16v32, 32, "0x%x", ((__swemu_half_bits)__v))
__SWEMU_PRINT(floatv8_X, floatv8, 8, "0x%x", ((__swemu_float_bits)__v))
__SWEMU_PRINT(doublev8_X, doublev8, 8, "0x%lx", ((uint512)__v))

#include "swemu_simd_512_lanes.h"

#include "swemu_simd_512_float.h"
#include "swemu_simd_512_half.h"
#include "swemu_simd_512_integer.h"

#endif
