/* The one call of the machine's vector mathematics library that public programs use. */
#ifndef SWEMU_PRO_MATH_CXL_H
#define SWEMU_PRO_MATH_CXL_H

static __inline__ void vexp(double *__results, double *__arguments, int __count)
{
    int __index;
    for (__index = 0; __index < __count; __index++) {
        __results[__index] = __builtin_exp(__arguments[__index]);
    }
}

#endif
