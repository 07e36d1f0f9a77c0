/* Part of simd.h: the intrinsics that only the master has. Only simd.h may include it. */

__SWEMU_INLINE intv8 __swemu_vlog(int __table, intv8 __a, intv8 __b, intv8 __c)
{
    return __swemu_select_bits(__a, __swemu_logic2(__table >> 4, __b, __c),
                               __swemu_logic2(__table, __b, __c));
}

#define simd_vlog(table, a, b, c) __swemu_vlog(table, a, b, c)

#define __SWEMU_COMPARE_WORDS(name, type, test)               \
    __SWEMU_INLINE intv8 __swemu_##name(intv8 __a, intv8 __b) \
    {                                                         \
        return (intv8)((type)__a test(type) __b) & 1;         \
    }
__SWEMU_COMPARE_WORDS(vcmpeqw, intv8, ==)
__SWEMU_COMPARE_WORDS(vcmplew, intv8, <=)
__SWEMU_COMPARE_WORDS(vcmpltw, intv8, <)
__SWEMU_COMPARE_WORDS(vcmpulew, uintv8, <=)
__SWEMU_COMPARE_WORDS(vcmpultw, uintv8, <)

#define simd_vcmpeqw(a, b) __swemu_vcmpeqw(a, b)
#define simd_vcmplew(a, b) __swemu_vcmplew(a, b)
#define simd_vcmpltw(a, b) __swemu_vcmpltw(a, b)
#define simd_vcmpulew(a, b) __swemu_vcmpulew(a, b)
#define simd_vcmpultw(a, b) __swemu_vcmpultw(a, b)

#define __SWEMU_ZERO_WORDS simd_set_intv8(0, 0, 0, 0, 0, 0, 0, 0)
#define simd_vseleqw(a, b, c) __swemu_select_bits(-simd_vcmpeqw(a, __SWEMU_ZERO_WORDS), b, c)
#define simd_vselltw(a, b, c) __swemu_select_bits(-simd_vcmpltw(a, __SWEMU_ZERO_WORDS), b, c)
#define simd_vsellew(a, b, c) __swemu_select_bits(-simd_vcmplew(a, __SWEMU_ZERO_WORDS), b, c)
#define simd_vsellbcw(a, b, c) __swemu_select_bits(((__swemu_intv8)(a)&1) - 1, b, c)

/* Signed and saturating. The result has overflowed if its sign differs from that of both addends. */
#define __SWEMU_SATURATE(name, lane, largest)                                                                \
    __SWEMU_INLINE intv8 __swemu_##name(intv8 __a, intv8 __b, int __subtract)                                \
    {                                                                                                        \
        typedef signed lane __signed_lanes __attribute__((__vector_size__(32)));                             \
        typedef unsigned lane __lanes __attribute__((__vector_size__(32)));                                  \
        __lanes __result = __subtract ? (__lanes)__a - (__lanes)__b : (__lanes)__a + (__lanes)__b;           \
        intv8 __changed = ((intv8)__result ^ __a) & ((intv8)__result ^ (__subtract ? ~__b : __b));           \
        __signed_lanes __limit = (__signed_lanes)((__signed_lanes)__a < 0) ^ (largest);                      \
        return __swemu_select_bits((intv8)((__signed_lanes)__changed < 0), (intv8)__limit, (intv8)__result); \
    }
__SWEMU_SATURATE(saturate_w, int, 0x7fffffff)
__SWEMU_SATURATE(saturate_h, short, 0x7fff)
__SWEMU_SATURATE(saturate_b, char, 0x7f)

#define simd_vucaddw(a, b) __swemu_saturate_w(a, b, 0)
#define simd_vucaddh(a, b) __swemu_saturate_h(a, b, 0)
#define simd_vucaddb(a, b) __swemu_saturate_b(a, b, 0)
#define simd_vucsubw(a, b) __swemu_saturate_w(a, b, 1)
#define simd_vucsubh(a, b) __swemu_saturate_h(a, b, 1)
#define simd_vucsubb(a, b) __swemu_saturate_b(a, b, 1)

__SWEMU_INLINE intv8 __swemu_vcpyw(intv8 __a)
{
    return __swemu_set_intv8(__a[0], __a[0], __a[0], __a[0], __a[0], __a[0], __a[0], __a[0]);
}

__SWEMU_INLINE int __swemu_ctpopow(int256 __a)
{
    return __builtin_popcountl(__a[0]) + __builtin_popcountl(__a[1]) + __builtin_popcountl(__a[2]) +
           __builtin_popcountl(__a[3]);
}

__SWEMU_INLINE int __swemu_ctlzow(int256 __a)
{
    int __lane;
    for (__lane = 3; __lane >= 0; __lane--) {
        if (__a[__lane]) {
            return 64 * (3 - __lane) + __builtin_clzl(__a[__lane]);
        }
    }
    return 256;
}

#define simd_vcpyw(a) __swemu_vcpyw(a)
#define simd_ctpopow(a) __swemu_ctpopow(a)
#define simd_ctlzow(a) __swemu_ctlzow(a)
