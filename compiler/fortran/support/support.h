/* The files of this folder become LLVM bitcode, which is inlined into Fortran slaves before they are lowered.
 * So check sees its accesses at the Fortran line, and profile prices them. It stands in for the part of
 * flang's runtime that kernels use; a file that needs more goes to gfortran. A function may leave out the
 * last parameters of the one that it stands in for. */
#ifndef SWEMU_COMPILER_FORTRAN_SUPPORT_SUPPORT_H
#define SWEMU_COMPILER_FORTRAN_SUPPORT_SUPPORT_H

#include "abi/fortran.h"
#include "compiler/fortran/support/descriptor.h"

#include <stdbool.h>

/* The pass finds a function by the name of the one that it replaces, after this prefix. */
#define REPLACES(name) swemu_inline_##name
#define RUNTIME(name) REPLACES(_FortranA##name)

typedef struct flang_descriptor array_t;

/* The pass lets no other type get this far. */
static inline enum swemu_fortran_type gfortran_type(int type)
{
    return type >= FLANG_INTEGER_1 && type <= FLANG_INTEGER_16  ? SWEMU_FORTRAN_INTEGER
           : type >= FLANG_LOGICAL_2 && type <= FLANG_LOGICAL_8 ? SWEMU_FORTRAN_LOGICAL
           : type == FLANG_LOGICAL_1                            ? SWEMU_FORTRAN_LOGICAL
           : type == FLANG_REAL_4 || type == FLANG_REAL_8       ? SWEMU_FORTRAN_REAL
           : type == FLANG_COMPLEX_4 || type == FLANG_COMPLEX_8 ? SWEMU_FORTRAN_COMPLEX
                                                                : SWEMU_FORTRAN_CHARACTER;
}

/* An array is walked as rows: a row runs along the first dimension. A scalar is one row of one element. */
struct row {
    char *start;
    ptrdiff_t stride_bytes;
};

static inline ptrdiff_t row_length(const array_t *array)
{
    return array->rank ? array->dimensions[0].extent : 1;
}

static inline ptrdiff_t row_count(const array_t *array)
{
    ptrdiff_t count = 1;
    for (int i = 1; i < array->rank; i++) {
        count *= array->dimensions[i].extent;
    }
    return count;
}

static inline struct row row_of(const array_t *array, ptrdiff_t number)
{
    struct row row = {array->base, array->rank ? array->dimensions[0].stride_bytes : 0};
    for (int i = 1; i < array->rank; i++) {
        bool is_last = i == array->rank - 1;
        row.start +=
            (is_last ? number : number % array->dimensions[i].extent) * array->dimensions[i].stride_bytes;
        number /= array->dimensions[i].extent;
    }
    return row;
}

static inline char *element_of(struct row row, ptrdiff_t index)
{
    return row.start + index * row.stride_bytes;
}

/* Runs its statement for each element, whose address is element_of(row, i) and whose row has the number r. */
#define EACH_ELEMENT(array, row, r, i)                                  \
    for (ptrdiff_t r = 0, rows_ = row_count(array); (r) < rows_; (r)++) \
        for (ptrdiff_t i = ((row) = row_of(array, r), 0), length_ = row_length(array); (i) < length_; (i)++)

/* Gives an array whose extents are set a contiguous block of its own. */
static inline void allocate(array_t *array)
{
    size_t bytes = array->element_bytes;
    for (int i = 0; i < array->rank; i++) {
        array->dimensions[i].stride_bytes = (ptrdiff_t)bytes;
        bytes *= array->dimensions[i].extent;
    }
    array->base = __builtin_malloc(bytes ? bytes : 1);
}

#endif
