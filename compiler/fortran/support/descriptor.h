/* The two compilers' descriptors of an array. flang's is the CFI_cdesc_t of its ISO_Fortran_binding.h, and
 * gfortran's is that of libgfortran.so.5. */
#ifndef SWEMU_COMPILER_FORTRAN_SUPPORT_DESCRIPTOR_H
#define SWEMU_COMPILER_FORTRAN_SUPPORT_DESCRIPTOR_H

#include <stddef.h>
#include <stdint.h>

enum flang_type {
    FLANG_INTEGER_1 = 7,
    FLANG_INTEGER_2 = 8,
    FLANG_INTEGER_4 = 9,
    FLANG_INTEGER_8 = 10,
    FLANG_INTEGER_16 = 11,
    FLANG_LOGICAL_2 = 13,
    FLANG_LOGICAL_4 = 14,
    FLANG_LOGICAL_8 = 15,
    FLANG_REAL_4 = 27,
    FLANG_REAL_8 = 28,
    FLANG_COMPLEX_4 = 34,
    FLANG_COMPLEX_8 = 35,
    FLANG_LOGICAL_1 = 39,
    FLANG_CHARACTER = 40,
};

enum {
    FLANG_VERSION = 20180515,
    FLANG_ALLOCATABLE = 2,
};

struct flang_descriptor {
    char *base;
    size_t element_bytes;
    int version;
    uint8_t rank;
    int8_t type;
    uint8_t attribute;
    uint8_t extra;
    struct {
        ptrdiff_t lower, extent, stride_bytes;
    } dimensions[];
};

/* A scalar pointer or allocatable has only the first member. */
struct gfortran_descriptor {
    char *base;
    ptrdiff_t offset; /* minus the sum of lower * stride */
    size_t element_bytes;
    int version;
    int8_t rank;
    int8_t type;
    int16_t attribute;
    ptrdiff_t span_bytes; /* the unit of a pointer's strides */
    struct {
        ptrdiff_t stride, lower, upper;
    } dimensions[];
};

#define DIMENSION_BYTES (3 * sizeof(ptrdiff_t))
#define FLANG_DESCRIPTOR_BYTES(rank) (sizeof(struct flang_descriptor) + (rank)*DIMENSION_BYTES)
#define GFORTRAN_DESCRIPTOR_BYTES(rank) \
    ((rank) ? sizeof(struct gfortran_descriptor) + (rank)*DIMENSION_BYTES : sizeof(void *))

#endif
