/* Part of simd.h: the intrinsics that only a slave has. Only simd.h may include it. */

#ifndef SW5
#define SW5
#endif

/* ---- Register communication ---- */

#define __SWEMU_PUT(instruction, v, destination) \
    __extension__({ __asm__ __volatile__(instruction " %0,%1" : : "r"(v), "r"((long)(destination))); })
#define __SWEMU_GET(instruction, v)                                      \
    __extension__({                                                      \
        __SWEMU_TYPE(v) __swemu_message;                                 \
        __asm__ __volatile__(instruction " %0" : "=r"(__swemu_message)); \
        __swemu_message;                                                 \
    })
#define __SWEMU_LOAD_AND_PUT(instruction, v, p)                \
    __extension__({                                            \
        __asm__ __volatile__(instruction " %0,0(%1)"           \
                             : "=r"(v)                         \
                             : "r"((const volatile void *)(p)) \
                             : "memory");                      \
    })

#define simd_putr(v, column) __SWEMU_PUT("putr", v, column)
#define simd_putc(v, row) __SWEMU_PUT("putc", v, row)
#define simd_getr(v) __SWEMU_GET("getr", v)
#define simd_getc(v) __SWEMU_GET("getc", v)
#define simd_loadr(v, p) __SWEMU_LOAD_AND_PUT("vldr", v, p)
#define simd_loadc(v, p) __SWEMU_LOAD_AND_PUT("vldc", v, p)
#define simd_loader(v, p) __SWEMU_LOAD_AND_PUT("ldder", v, p)
#define simd_loadec(v, p) __SWEMU_LOAD_AND_PUT("lddec", v, p)

#define __builtin_sw64_putR(v, column) simd_putr(v, column)
#define __builtin_sw64_putC(v, row) simd_putc(v, row)
#define __builtin_sw64_getxR(v) simd_getr(v)
#define __builtin_sw64_getxC(v) simd_getc(v)

/* ---- Shuffles: the low half of the result comes from the second operand ---- */

#define __SWEMU_SHUFFLE(type)                                                                             \
    __SWEMU_INLINE type __swemu_vshff_##type(type __a, type __b, unsigned __m)                            \
    {                                                                                                     \
        return __swemu_set_##type(__b[__m & 3], __b[__m >> 2 & 3], __a[__m >> 4 & 3], __a[__m >> 6 & 3]); \
    }
__SWEMU_SHUFFLE(doublev4)
__SWEMU_SHUFFLE(floatv4)

__SWEMU_INLINE intv8 __swemu_vshfw(intv8 __a, intv8 __b, unsigned __m)
{
    return __swemu_set_intv8(__b[__m & 7], __b[__m >> 4 & 7], __b[__m >> 8 & 7], __b[__m >> 12 & 7],
                             __a[__m >> 16 & 7], __a[__m >> 20 & 7], __a[__m >> 24 & 7], __a[__m >> 28 & 7]);
}

#define simd_vshff(a, b, mask)                                        \
    __SWEMU_CHOOSE((a) + (b), __swemu_vshff_doublev4, __swemu_floatv4 \
                   : __swemu_vshff_floatv4, __swemu_intv8             \
                   : __swemu_vshfw, __swemu_uintv8                    \
                   : __swemu_vshfw)                                   \
    (a, b, mask)

/* ---- Truth tables ---- */

#define __SWEMU_LOG3(n) \
    __asm__ __volatile__("vlog3r" #n " %1,%2,%3,%0" : "=r"(__a) : "r"(__a), "r"(__b), "r"(__c))

__SWEMU_INLINE intv8 __swemu_vlog3x(int __table, intv8 __a, intv8 __b, intv8 __c)
{
    switch (__table & 3) {
    case 0:
        __SWEMU_LOG3(0);
        break;
    case 1:
        __SWEMU_LOG3(1);
        break;
    case 2:
        __SWEMU_LOG3(2);
        break;
    default:
        __SWEMU_LOG3(3);
    }
    return __a;
}

#define simd_vlog2x(table, a, b) __swemu_logic2(table, a, b)
#define simd_vlog3x(n, a, b, c) __swemu_vlog3x(n, a, b, c)

/* ---- 256-bit arithmetic ---- */

extern _Thread_local int swemu_carry;

/* The exact a + sign * b (+ the carry, if it is taken) is the result plus 2^256 times the new carry. */
__SWEMU_INLINE int256 __swemu_add256(int256 __a, int256 __b, int __sign, int __is_signed, int __take)
{
    __int128 __sum = __take ? swemu_carry : 0;
    int __extension = __is_signed ? -(__a[3] < 0) - __sign * (__b[3] < 0) : 0;
    int __lane;
    for (__lane = 0; __lane < 4; __lane++) {
        __sum += (unsigned long)__a[__lane] + __sign * (__int128)(unsigned long)__b[__lane];
        __a[__lane] = (long)__sum;
        __sum >>= 64;
    }
    swemu_carry = (signed char)((__take ? 0 : swemu_carry) + __sum + __extension);
    return __a;
}

#define simd_uaddo_carry(a, b) __swemu_add256(a, b, 1, 0, 0)
#define simd_usubo_carry(a, b) __swemu_add256(a, b, -1, 0, 0)
#define simd_addo_carry(a, b) __swemu_add256(a, b, 1, 1, 0)
#define simd_subo_carry(a, b) __swemu_add256(a, b, -1, 1, 0)
#define simd_uaddo_take_carry(a, b) __swemu_add256(a, b, 1, 0, 1)
#define simd_usubo_take_carry(a, b) __swemu_add256(a, b, -1, 0, 1)
#define simd_addo_take_carry(a, b) __swemu_add256(a, b, 1, 1, 1)
#define simd_subo_take_carry(a, b) __swemu_add256(a, b, -1, 1, 1)

__SWEMU_INLINE uint256 __swemu_umulqa(uint256 __a, uint256 __b)
{
    unsigned __int128 __low = (unsigned __int128)__a[0] * __b[0];
    unsigned __int128 __left = (unsigned __int128)__a[1] * __b[0] + (__low >> 64);
    unsigned __int128 __right = (unsigned __int128)__a[0] * __b[1] + (unsigned long)__left;
    unsigned __int128 __high = (unsigned __int128)__a[1] * __b[1] + (__left >> 64) + (__right >> 64);
    return __swemu_set_uint256(__low, __right, __high, __high >> 64);
}

#define simd_umulqa(a, b) __swemu_umulqa(a, b)

/* ---- Table look-up ---- */

/* Only step 0 has a defined result, so it does the work of all eight. */
__SWEMU_INLINE intv8 __swemu_selldw(intv8 __offsets, const volatile void *__base, int __step)
{
    int __lane;
    for (__lane = 0; __step == 0 && __lane < 8; __lane++) {
        __offsets[__lane] = *(const int *)((const char *)__base + __offsets[__lane]);
    }
    return __offsets;
}

#define simd_selldw(a, base, step) __swemu_selldw(a, (const volatile void *)(base), step)
#define simd_lookup(a, base) simd_selldw(a, base, 0)
