/* xMath's C interface to BLAS: the host's, and the batched calls. Only the master can call it. */
#ifndef SWEMU_CBLAS_H
#define SWEMU_CBLAS_H

/* Otherwise OpenBLAS includes complex.h, which takes the names `I` and `complex` from the program. */
#define FORCE_OPENBLAS_COMPLEX_STRUCT 1
#include_next <cblas.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each makes `count` ordinary calls. A stride is the distance, in elements, from one call's matrix or vector
 * to the next one's. The program may have read an older cblas.h of its own, which has no typedefs. */
#define SWEMU_DECLARE_BATCHES(letter, element, scalar)                                                    \
    void cblas_##letter##gemm_batch_strided(enum CBLAS_ORDER, enum CBLAS_TRANSPOSE, enum CBLAS_TRANSPOSE, \
                                            int m, int n, int k, scalar alpha, const element *a, int lda, \
                                            int stride_a, const element *b, int ldb, int stride_b,        \
                                            scalar beta, element *c, int ldc, int stride_c, int count);   \
    void cblas_##letter##gemv_batch_strided(enum CBLAS_ORDER, enum CBLAS_TRANSPOSE, int m, int n,         \
                                            scalar alpha, const element *a, int lda, int stride_a,        \
                                            const element *x, int incx, int stride_x, scalar beta,        \
                                            element *y, int incy, int stride_y, int count);
SWEMU_DECLARE_BATCHES(s, float, float)
SWEMU_DECLARE_BATCHES(d, double, double)
SWEMU_DECLARE_BATCHES(c, void, const void *)
SWEMU_DECLARE_BATCHES(z, void, const void *)
#undef SWEMU_DECLARE_BATCHES

/* Like dgemm_, the Fortran call dgemm_batch_ and its kin have no prototype here. The arguments are those of
 * dgemm_, and then the number of groups and the size of each. The matrices are given by arrays of addresses,
 * with an entry for each product; every other argument is an array with an entry for each group. */

#ifdef __cplusplus
}
#endif

#endif
