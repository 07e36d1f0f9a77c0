/* Compares each batched call with plain loops, solves a system with LAPACK, and then perhaps deadlocks. */
#include <athread.h>
#include <cblas.h>
#include <dirent.h>
#include <stdio.h>

extern void SLAVE_FUN(hang)(void *);
void dgemm_batch_(), zgemm_batch_(), sgemm_batch(), cgemm_batch(), dgetrf_(), dgetrs_();

enum { M = 2, N = 3, K = 4, BATCH = 3, STRIDE = 13, ALL = BATCH * STRIDE };

int I; /* cblas.h must not take this name */
static int wrong;

/* c = 2 * a * b + 3 * c in column order; with `columns` 1 that is gemv. */
#define TEST(type, unit, columns, call)                                                             \
    {                                                                                               \
        type a[ALL], b[ALL], c[ALL], wanted[ALL], alpha[] = {2, 2}, beta[] = {3, 3};                \
        type *as[BATCH], *bs[BATCH], *cs[BATCH];                                                    \
        int i, j, l, at;                                                                            \
        for (i = 0; i < ALL; i++) {                                                                 \
            a[i] = i % 7 + unit, b[i] = i % 5 - unit, wanted[i] = c[i] = i;                         \
        }                                                                                           \
        for (at = 0; at < ALL; at += STRIDE) {                                                      \
            as[at / STRIDE] = a + at, bs[at / STRIDE] = b + at, cs[at / STRIDE] = c + at;           \
            for (i = 0; i < M; i++)                                                                 \
                for (j = 0; j < columns; j++)                                                       \
                    for (wanted[at + i + j * M] *= 3, l = 0; l < K; l++)                            \
                        wanted[at + i + j * M] += 2 * a[at + i + l * M] * b[at + l + j * K];        \
        }                                                                                           \
        call;                                                                                       \
        for (i = 0; i < ALL; i++) {                                                                 \
            wrong += c[i] != wanted[i] && printf("%s differs at %d\n", #call, i);                   \
        }                                                                                           \
    }
#define TESTS(letter, type, unit, scalar, grouped)                                                                   \
    TEST(type, unit, N, cblas_##letter##gemm_batch_strided(CblasColMajor, CblasNoTrans, CblasNoTrans, M, N, K,      \
         scalar alpha, a, M, STRIDE, b, K, STRIDE, scalar beta, c, M, STRIDE, BATCH))                               \
    TEST(type, unit, 1, cblas_##letter##gemv_batch_strided(CblasColMajor, CblasNoTrans, M, K, scalar alpha, a, M,   \
         STRIDE, b, 1, STRIDE, scalar beta, c, 1, STRIDE, BATCH))                                                   \
    TEST(type, unit, N, grouped("NN", "NN", m, n, k, alpha, as, m, bs, k, beta, cs, m, &groups, sizes))

static int count_threads(void)
{
    int entries = 0;
    DIR *tasks = opendir("/proc/self/task");
    while (readdir(tasks)) {
        entries++;
    }
    return entries - 2;
}

int main(int count, char **words)
{
    static double large[3][300 * 300];
    int m[] = {M, M}, n[] = {N, N}, k[] = {K, K}, groups = 2, sizes[] = {1, 2}, one = 1, pivots[2], failure;
    double matrix[] = {2, 1, 1, 3}, right[] = {4, 7};

    TESTS(s, float, 1, *, sgemm_batch)
    TESTS(d, double, 1, *, dgemm_batch_)
    TESTS(c, float _Complex, 1.0i, , cgemm_batch)
    TESTS(z, double _Complex, 1.0i, , zgemm_batch_)
    dgetrf_(m, m, matrix, m, pivots, &failure);
    dgetrs_("N", m, &one, matrix, m, pivots, right, m, &failure);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 300, 300, 300, 1, large[0], 300, large[1], 300, 0,
                large[2], 300);
    printf("%d wrong, solution %g %g, %d thread\n", wrong, right[0], right[1], count_threads());
    fflush(stdout);
    athread_spawn(hang, count > 1 ? words : NULL); /* xMath has started the cores */
    athread_join();
    return 0;
}
