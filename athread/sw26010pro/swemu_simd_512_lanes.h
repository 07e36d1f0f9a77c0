/* Part of simd.h: the intrinsics that move lanes. Only simd.h may include it. */

/* ---- One lane ---- */

#define __SWEMU_BROADCAST(name, type, lane) \
    __SWEMU_INLINE type name(lane __x)      \
    {                                       \
        return (type)__x;                   \
    }
__SWEMU_BROADCAST(simd_vcpyfd, doublev8, double)
__SWEMU_BROADCAST(simd_vcpyfs, floatv8, float)
__SWEMU_BROADCAST(simd_vcpyh, float16v32, _Float16)
__SWEMU_BROADCAST(simd_vcpyw, intv16, int)
__SWEMU_BROADCAST(simd_vcpyl, int512, long)

#define __SWEMU_EXTRACT(name, type, lane)              \
    __SWEMU_INLINE lane name(type __v, int __i)        \
    {                                                  \
        return __v[__i % (sizeof __v / sizeof(lane))]; \
    }
#define __SWEMU_INSERT(name, type, lane)                  \
    __SWEMU_INLINE type name(lane __x, type __v, int __i) \
    {                                                     \
        __v[__i % (sizeof __v / sizeof(lane))] = __x;     \
        return __v;                                       \
    }
#define __SWEMU_EXTRACT_AT(n, name, type, lane) \
    __SWEMU_INLINE lane name##n(type __v)       \
    {                                           \
        return __v[n];                          \
    }
#define __SWEMU_INSERT_AT(n, name, type, lane)      \
    __SWEMU_INLINE type name##n(lane __x, type __v) \
    {                                               \
        return name(__x, __v, n);                   \
    }

/* Defines a function that takes the lane's number, and one for each lane. */
/* clang-format off */
#define __SWEMU_FOR_8(define, ...)                                                                      \
    define(__VA_ARGS__)                                                                                 \
    define##_AT(0, __VA_ARGS__) define##_AT(1, __VA_ARGS__) define##_AT(2, __VA_ARGS__)                 \
    define##_AT(3, __VA_ARGS__) define##_AT(4, __VA_ARGS__) define##_AT(5, __VA_ARGS__)                 \
    define##_AT(6, __VA_ARGS__) define##_AT(7, __VA_ARGS__)
#define __SWEMU_FOR_16(define, ...)                                                                     \
    __SWEMU_FOR_8(define, __VA_ARGS__)                                                                  \
    define##_AT(8, __VA_ARGS__) define##_AT(9, __VA_ARGS__) define##_AT(10, __VA_ARGS__)                \
    define##_AT(11, __VA_ARGS__) define##_AT(12, __VA_ARGS__) define##_AT(13, __VA_ARGS__)              \
    define##_AT(14, __VA_ARGS__) define##_AT(15, __VA_ARGS__)
/* clang-format on */

__SWEMU_FOR_8(__SWEMU_EXTRACT, simd_vextfd, doublev8, double)
__SWEMU_FOR_8(__SWEMU_EXTRACT, simd_vextfs, floatv8, float)
__SWEMU_FOR_16(__SWEMU_EXTRACT, simd_vextw, intv16, int)
__SWEMU_EXTRACT(simd_vexth, float16v32, _Float16)
__SWEMU_FOR_8(__SWEMU_INSERT, simd_vinsfd, doublev8, double)
__SWEMU_FOR_8(__SWEMU_INSERT, simd_vinsfs, floatv8, float)
__SWEMU_FOR_16(__SWEMU_INSERT, simd_vinsw, intv16, int)
__SWEMU_FOR_8(__SWEMU_INSERT, simd_vinsl, int512, long)
__SWEMU_INSERT(simd_vinsh, float16v32, _Float16)

/* ---- Shuffles ---- */

#define __SWEMU_UP_8(n) n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7
#define __SWEMU_UP_16(n) __SWEMU_UP_8(n), __SWEMU_UP_8(n + 8)
#define __SWEMU_UP_32(n) __SWEMU_UP_16(n), __SWEMU_UP_16(n + 16)

/* The lanes of a followed by b, at each index. clang takes an index modulo the number of lanes. */
#define __SWEMU_PICK(a, b, index, count) \
    (((index)&count) == 0 ? __builtin_shufflevector(a, index) : __builtin_shufflevector(b, index))

/* The mask is a string of fields of `width` bits, one for each lane. A field may cross two of its lanes. */
#define __SWEMU_SHUFFLE(name, type, bits, count, width)                                   \
    __SWEMU_INLINE type name(type __a, type __b, uint512 __mask)                          \
    {                                                                                     \
        bits __start = __extension__(bits){__SWEMU_UP_##count(0)} * width;                \
        bits __shift = __start % (512 / count);                                           \
        bits __low = __builtin_shufflevector((bits)__mask, __start / (512 / count));      \
        bits __high = __builtin_shufflevector((bits)__mask, __start / (512 / count) + 1); \
        bits __index = __low >> __shift | __high << 1 << (512 / count - 1 - __shift);     \
        return (type)__SWEMU_PICK((bits)__a, (bits)__b, __index, count);                  \
    }
__SWEMU_SHUFFLE(simd_vshfw, intv16, uintv16, 16, 5)
__SWEMU_SHUFFLE(simd_vshfd, doublev8, uintv16, 16, 5)
__SWEMU_SHUFFLE(simd_vshfh, float16v32, __swemu_half_bits, 32, 6)

/* In a register a float has the bits of a double. */
__SWEMU_INLINE floatv8 simd_vshfs(floatv8 __a, floatv8 __b, uint512 __mask)
{
    return __builtin_convertvector(
        simd_vshfd(__builtin_convertvector(__a, doublev8), __builtin_convertvector(__b, doublev8), __mask),
        floatv8);
}

#define __SWEMU_WINDOW(name, type, bits, lane, count)                        \
    __SWEMU_INLINE type name(type __a, type __b, const volatile void *__p)   \
    {                                                                        \
        lane __first = (unsigned long)__p % sizeof __a / sizeof(lane);       \
        bits __index = __extension__(bits){__SWEMU_UP_##count(0)} + __first; \
        return (type)__SWEMU_PICK((bits)__a, (bits)__b, __index, count);     \
    }
__SWEMU_WINDOW(simd_vconw, intv16, uintv16, unsigned, 16)
__SWEMU_WINDOW(simd_vcons, floatv8, __swemu_float_bits, unsigned, 8)
__SWEMU_WINDOW(simd_vcond, doublev8, uint512, unsigned long, 8)

/* ---- Reductions: neighbours are combined, then the neighbours among the results, and so on ---- */

#define __SWEMU_PLUS(a, b) ((a) + (b))
#define __SWEMU_MAX(a, b) ((a) > (b) ? (a) : (b))
#define __SWEMU_MIN(a, b) ((a) < (b) ? (a) : (b))

#define __SWEMU_REDUCE_2(combine, v)        \
    __extension__({                         \
        __auto_type __pairs = v;            \
        combine(__pairs.even, __pairs.odd); \
    })
#define __SWEMU_REDUCE_8(combine, v) \
    __SWEMU_REDUCE_2(combine, __SWEMU_REDUCE_2(combine, __SWEMU_REDUCE_2(combine, v)))
#define __SWEMU_REDUCE_16(combine, v) __SWEMU_REDUCE_2(combine, __SWEMU_REDUCE_8(combine, v))
#define __SWEMU_REDUCE_32(combine, v) __SWEMU_REDUCE_2(combine, __SWEMU_REDUCE_16(combine, v))
#define __SWEMU_REDUCTION(name, type, lane, count, combine) \
    __SWEMU_INLINE lane name(type __v)                      \
    {                                                       \
        return __SWEMU_REDUCE_##count(combine, __v);        \
    }

/* These two words of clang's may be macros of the program. */
#pragma push_macro("even")
#pragma push_macro("odd")
#undef even
#undef odd
__SWEMU_REDUCTION(simd_reduc_plusd, doublev8, double, 8, __SWEMU_PLUS)
__SWEMU_REDUCTION(simd_reduc_pluss, floatv8, float, 8, __SWEMU_PLUS)
__SWEMU_REDUCTION(simd_reduc_plush, float16v32, _Float16, 32, __SWEMU_PLUS)
__SWEMU_REDUCTION(simd_reduc_plusw, intv16, int, 16, __SWEMU_PLUS)
__SWEMU_REDUCTION(simd_reduc_smaxd, doublev8, double, 8, __SWEMU_MAX)
__SWEMU_REDUCTION(simd_reduc_smaxs, floatv8, float, 8, __SWEMU_MAX)
__SWEMU_REDUCTION(simd_reduc_smaxh, float16v32, _Float16, 32, __SWEMU_MAX)
__SWEMU_REDUCTION(simd_reduc_smind, doublev8, double, 8, __SWEMU_MIN)
__SWEMU_REDUCTION(simd_reduc_smins, floatv8, float, 8, __SWEMU_MIN)
__SWEMU_REDUCTION(simd_reduc_sminh, float16v32, _Float16, 32, __SWEMU_MIN)
#pragma pop_macro("odd")
#pragma pop_macro("even")
