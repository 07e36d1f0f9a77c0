/* The host's math.h, less the macros of C99 that a slave's lacks in the default dialect. Programs define
 * these names themselves, and may, since a function may replace one that is `extern inline`. */
#pragma GCC system_header

#include_next <math.h>

#if defined(__SWEMU_SLAVE__) && !defined(__STDC_VERSION__) && !defined(__cplusplus) && !defined(SWEMU_MATH_H)
#define SWEMU_MATH_H

#undef isnan
#undef isinf
#undef isfinite
#undef signbit

#define SWEMU_REPLACEABLE(name, result)                                                         \
    extern __inline__ __attribute__((__gnu_inline__, __always_inline__, __nodebug__)) int name( \
        double __value)                                                                         \
    {                                                                                           \
        return result;                                                                          \
    }

/* clang would not inline a function that calls the built-in of its own name. */
SWEMU_REPLACEABLE(isnan, __builtin_isunordered(__value, __value))
SWEMU_REPLACEABLE(isinf, __builtin_isinf_sign(__value))
SWEMU_REPLACEABLE(isfinite, __builtin_fabs(__value) < __builtin_inf())
SWEMU_REPLACEABLE(signbit, __builtin_copysign(1, __value) < 0)

#endif
