/* The SW26010's 256-bit vectors, on the host's vector instructions. Lane 0 is the lowest address.
 *
 * Conversions between the types are the work of sw5cc (compiler/front), which knows the six __swemu_ type
 * names and the two whole-value shifts. It leaves the functions in swemu's headers alone, so they must be
 * plain clang; macros expand in the user's code, so they may convert freely but should not subscript a
 * vector. Under GCC, operands must have exactly the right type. */
#ifndef SWEMU_SIMD_H
#define SWEMU_SIMD_H

#pragma GCC system_header

#include "swemu_simd_common.h"

/* A scalar is not copied to the lanes of a 256-bit integer. With vector_size, clang refuses to try. */
typedef int __swemu_intv8 __SWEMU_LANES(8, 32);
typedef unsigned __swemu_uintv8 __SWEMU_LANES(8, 32);
typedef long __swemu_int256 __attribute__((__vector_size__(32), __aligned__(32)));
typedef unsigned long __swemu_uint256 __attribute__((__vector_size__(32), __aligned__(32)));
typedef float __swemu_floatv4 __SWEMU_LANES(4, 16);
typedef double __swemu_doublev4 __SWEMU_LANES(4, 32);

typedef long __swemu_longs __SWEMU_LANES(4, 32);
typedef int __swemu_ints __SWEMU_LANES(4, 16);

typedef __swemu_intv8 intv8;
typedef __swemu_uintv8 uintv8;
typedef __swemu_int256 int256;
typedef __swemu_uint256 uint256;
typedef __swemu_floatv4 floatv4;
typedef __swemu_doublev4 doublev4;

#define __SWEMU_HALF_VECTOR(name, lane, count)                            \
    typedef struct __attribute__((__aligned__(sizeof(lane) * (count)))) { \
        lane va[count];                                                   \
    } name
__SWEMU_HALF_VECTOR(intv4, int, 4);
__SWEMU_HALF_VECTOR(uintv4, unsigned, 4);
__SWEMU_HALF_VECTOR(int128, long, 2);
__SWEMU_HALF_VECTOR(uint128, unsigned long, 2);
__SWEMU_HALF_VECTOR(doublev2, double, 2);
__SWEMU_HALF_VECTOR(floatv2, float, 2);

/* ---- Memory ---- */

#define simd_store(v, p) __SWEMU_STORE(v, p)
#define simd_storeu(v, p) __SWEMU_STOREU(v, p)
#define simd_atov(v, p) simd_load(v, p)
#define simd_atovu(v, p) simd_loadu(v, p)
#define simd_vtoa(v, p) simd_store(v, p)
#define simd_vtoau(v, p) simd_storeu(v, p)

/* ---- Building and printing ---- */

#define __SWEMU_FOUR_LANES(type, lane, format)                                                          \
    __SWEMU_INLINE type __swemu_set_##type(lane __a, lane __b, lane __c, lane __d)                      \
    {                                                                                                   \
        type __v = {__a, __b, __c, __d};                                                                \
        return __v;                                                                                     \
    }                                                                                                   \
    __SWEMU_INLINE type __swemu_loade_##type(const volatile void *__p)                                  \
    {                                                                                                   \
        lane __e = *(const lane *)__p;                                                                  \
        return __swemu_set_##type(__e, __e, __e, __e);                                                  \
    }                                                                                                   \
    __SWEMU_INLINE void __swemu_print_##type(FILE *__file, type __v)                                    \
    {                                                                                                   \
        fprintf(__file, "[ " format ", " format ", " format ", " format " ]\n", __v[3], __v[2], __v[1], \
                __v[0]);                                                                                \
    }

#define __SWEMU_EIGHT_LANES(type, lane, format)                                                        \
    __SWEMU_INLINE type __swemu_set_##type(lane __a, lane __b, lane __c, lane __d, lane __e, lane __f, \
                                           lane __g, lane __h)                                         \
    {                                                                                                  \
        type __v = {__a, __b, __c, __d, __e, __f, __g, __h};                                           \
        return __v;                                                                                    \
    }                                                                                                  \
    __SWEMU_INLINE type __swemu_loade_##type(const volatile void *__p)                                 \
    {                                                                                                  \
        lane __e = *(const lane *)__p;                                                                 \
        return __swemu_set_##type(__e, __e, __e, __e, __e, __e, __e, __e);                             \
    }                                                                                                  \
    __SWEMU_INLINE void __swemu_print_##type(FILE *__file, type __v)                                   \
    {                                                                                                  \
        fprintf(__file,                                                                                \
                "[ " format ", " format ", " format ", " format ", " format ", " format ", " format    \
                ", " format " ]\n",                                                                    \
                __v[7], __v[6], __v[5], __v[4], __v[3], __v[2], __v[1], __v[0]);                       \
    }

__SWEMU_EIGHT_LANES(intv8, int, "%d")
__SWEMU_EIGHT_LANES(uintv8, unsigned, "%u")
__SWEMU_FOUR_LANES(int256, long, "0x%lx")
__SWEMU_FOUR_LANES(uint256, unsigned long, "0x%lx")
__SWEMU_FOUR_LANES(floatv4, float, "%e")
__SWEMU_FOUR_LANES(doublev4, double, "%e")

#define simd_loade(v, p)                                             \
    ((v) = __SWEMU_CHOOSE(v, __swemu_loade_doublev4, __swemu_floatv4 \
                          : __swemu_loade_floatv4, __swemu_intv8     \
                          : __swemu_loade_intv8, __swemu_uintv8      \
                          : __swemu_loade_uintv8, __swemu_int256     \
                          : __swemu_loade_int256, __swemu_uint256    \
                          : __swemu_loade_uint256)((const volatile void *)(p)))

/* C may use these in a static initialiser. */
#ifdef __cplusplus
#define __SWEMU_SET(type, ...) __swemu_set_##type(__VA_ARGS__)
#else
#define __SWEMU_SET(type, ...) (__extension__(__swemu_##type){__VA_ARGS__})
#endif
#define simd_set_intv8(a, b, c, d, e, f, g, h) __SWEMU_SET(intv8, a, b, c, d, e, f, g, h)
#define simd_set_uintv8(a, b, c, d, e, f, g, h) __SWEMU_SET(uintv8, a, b, c, d, e, f, g, h)
#define simd_set_int256(a, b, c, d) __SWEMU_SET(int256, a, b, c, d)
#define simd_set_uint256(a, b, c, d) __SWEMU_SET(uint256, a, b, c, d)
#define simd_set_floatv4(a, b, c, d) __SWEMU_SET(floatv4, a, b, c, d)
#define simd_set_doublev4(a, b, c, d) __SWEMU_SET(doublev4, a, b, c, d)

#define simd_fprint_intv8(file, v) __swemu_print_intv8(file, v)
#define simd_fprint_uintv8(file, v) __swemu_print_uintv8(file, v)
#define simd_fprint_int256(file, v) __swemu_print_int256(file, v)
#define simd_fprint_uint256(file, v) __swemu_print_uint256(file, v)
#define simd_fprint_floatv4(file, v) __swemu_print_floatv4(file, v)
#define simd_fprint_doublev4(file, v) __swemu_print_doublev4(file, v)
#define simd_print_intv8(v) __swemu_print_intv8(stdout, v)
#define simd_print_uintv8(v) __swemu_print_uintv8(stdout, v)
#define simd_print_int256(v) __swemu_print_int256(stdout, v)
#define simd_print_uint256(v) __swemu_print_uint256(stdout, v)
#define simd_print_floatv4(v) __swemu_print_floatv4(stdout, v)
#define simd_print_doublev4(v) __swemu_print_doublev4(stdout, v)

#include "swemu_simd_integer.h"

#include "swemu_simd_float.h"

#ifdef __SWEMU_SLAVE__
#include "swemu_simd_slave.h"
#else
#include "swemu_simd_master.h"
#endif

#endif
