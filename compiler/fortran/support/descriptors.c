/* Converts descriptors between the two compilers. The pass makes one call for each dimension, so that no loop
 * is left and the descriptor can live in registers. */
#include "compiler/fortran/support/support.h"

typedef struct gfortran_descriptor foreign_t;

void swemu_inline_import_base(array_t *to, const foreign_t *from)
{
    to->base = from->base;
}

void swemu_inline_import_dimension(array_t *to, const foreign_t *from, int i, int is_pointer)
{
    ptrdiff_t extent = from->dimensions[i].upper - from->dimensions[i].lower + 1;
    to->dimensions[i].lower = from->dimensions[i].lower;
    to->dimensions[i].extent = extent > 0 ? extent : 0;
    if (is_pointer) {
        to->dimensions[i].stride_bytes = from->dimensions[i].stride * from->span_bytes;
    } else if (i == 0) {
        to->dimensions[i].stride_bytes = (ptrdiff_t)to->element_bytes;
    } else {
        to->dimensions[i].stride_bytes = to->dimensions[i - 1].stride_bytes * to->dimensions[i - 1].extent;
    }
}

/* The rest are for assumed-shape arguments. An optional one that is absent is a null pointer, or in gfortran
 * may have a null base. */

array_t *swemu_inline_receive(array_t *to, const foreign_t *from, int rank, int type, int bytes,
                              int is_optional)
{
    if (is_optional && (!from || !from->base)) {
        return NULL;
    }
    to->base = from->base;
    to->element_bytes = bytes;
    to->version = FLANG_VERSION;
    to->rank = (uint8_t)rank;
    to->type = (int8_t)type;
    to->attribute = 0;
    to->extra = 0;
    return to;
}

void swemu_inline_receive_dimension(array_t *to, const foreign_t *from, int i, int is_optional)
{
    if (is_optional && !from) {
        return;
    }
    ptrdiff_t extent = from->dimensions[i].upper - from->dimensions[i].lower + 1;
    ptrdiff_t stride = from->dimensions[i].stride;
    to->dimensions[i].lower = 1;
    to->dimensions[i].extent = extent > 0 ? extent : 0;
    /* gfortran takes a first stride of 0 for 1. */
    to->dimensions[i].stride_bytes = (i == 0 && stride == 0 ? 1 : stride) * (ptrdiff_t)to->element_bytes;
}

foreign_t *swemu_inline_send(foreign_t *to, const array_t *from, int rank, int type, int bytes,
                             int is_optional)
{
    if (is_optional && !from) {
        return NULL;
    }
    to->base = from->base;
    to->offset = 0;
    to->element_bytes = bytes;
    to->version = 0;
    to->rank = (int8_t)rank;
    to->type = (int8_t)gfortran_type(type);
    to->attribute = 0;
    to->span_bytes = bytes;
    return to;
}

void swemu_inline_send_dimension(foreign_t *to, const array_t *from, int i, int is_optional)
{
    if (is_optional && !from) {
        return;
    }
    to->dimensions[i].stride = from->dimensions[i].stride_bytes / to->span_bytes;
    to->dimensions[i].lower = 1;
    to->dimensions[i].upper = from->dimensions[i].extent;
    to->offset -= to->dimensions[i].stride;
}
