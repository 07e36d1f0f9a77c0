/* The loops that kernels are made of, for sw5cc and for GCC. Core 0 prints each one's name, its best time in
 * nanoseconds, and a sum of what it computed. */
#include <math.h>
#include <simd.h>
#include <slave.h>
#include <time.h>

enum {
    SIDE = 32,
    CELLS = SIDE * SIDE,
    CALLS = 50,
    SAMPLES = 100,
};

/* What a kernel gets at run time. */
struct block {
    int count;
    int side;
    double *x, *y, *z;
};

__thread_local double a[CELLS] __attribute__((aligned(32)));
__thread_local double b[CELLS] __attribute__((aligned(32)));
__thread_local double c[CELLS] __attribute__((aligned(32)));
__thread_local int indexes[CELLS], count, side;

#define LOOP(name) static void name(const struct block *p __attribute__((unused)))

LOOP(triad)
{
    for (int i = 0; i < count; i++) {
        c[i] = a[i] + 3 * b[i];
    }
}

LOOP(fields)
{
    for (int i = 0; i < p->count; i++) {
        p->z[i] = p->x[i] * p->y[i];
    }
}

LOOP(dot)
{
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    c[0] = sum;
}

LOOP(gather)
{
    for (int i = 0; i < count; i++) {
        c[i] = a[indexes[i]];
    }
}

LOOP(branches)
{
    int last = p->count - 1;
    for (int i = 0; i <= last; i++) {
        p->z[i] = (i > 0 ? p->x[i - 1] : 0) + (i < last ? p->x[i + 1] : 0);
    }
}

LOOP(transpose)
{
    for (int i = 0; i < side; i++) {
        for (int j = 0; j < side; j++) {
            c[j * side + i] = a[i * side + j];
        }
    }
}

LOOP(stencil)
{
    for (int i = 1; i <= side - 2; i++) {
        for (int j = 1; j <= side - 2; j++) {
            c[i * side + j] =
                a[(i - 1) * side + j] + a[(i + 1) * side + j] + a[i * side + j - 1] + a[i * side + j + 1];
        }
    }
}

LOOP(gemm)
{
    int n = p->side;
    for (int i = 0; i < n; i++) {
        for (int k = 0; k < n; k++) {
            for (int j = 0; j < n; j++) {
                p->z[i * n + j] += p->x[i * n + k] * p->y[k * n + j];
            }
        }
    }
}

LOOP(vector_triad)
{
    for (int i = 0; i < p->count; i += 4) {
        doublev4 x;
        doublev4 y;
        simd_load(x, p->x + i);
        simd_load(y, p->y + i);
        simd_store(x * y + y, p->z + i);
    }
}

LOOP(vector_gemm)
{
    for (int i = 0; i < SIDE; i += 4) {
        for (int j = 0; j < SIDE; j += 4) {
            doublev4 sums[4];
            for (int row = 0; row < 4; row++) {
                simd_load(sums[row], &c[(i + row) * SIDE + j]);
            }
            for (int k = 0; k < side; k++) {
                for (int row = 0; row < 4; row++) {
                    doublev4 x;
                    doublev4 y;
                    simd_loade(x, &a[(i + row) * SIDE + k]);
                    simd_load(y, &b[k * SIDE + j]);
                    sums[row] += x * y;
                }
            }
            for (int row = 0; row < 4; row++) {
                simd_store(sums[row], &c[(i + row) * SIDE + j]);
            }
        }
    }
}

static double nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void time_loop(const char *name, void (*volatile loop)(const struct block *))
{
    struct block block = {CELLS, SIDE, a, b, c};
    count = CELLS;
    side = SIDE;
    for (int i = 0; i < CELLS; i++) {
        a[i] = i % 7;
        b[i] = i % 5;
        c[i] = 0;
        indexes[i] = i * 37 % CELLS;
    }
    double best = HUGE_VAL;
    for (int sample = 0; sample < SAMPLES; sample++) {
        double start = nanoseconds();
        for (int call = 0; call < CALLS; call++) {
            loop(&block);
        }
        best = fmin(best, (nanoseconds() - start) / CALLS);
    }
    double sum = 0;
    for (int i = 0; i < CELLS; i++) {
        sum += c[i] * (i % 3 + 1);
    }
    printf("%s %f %.0f\n", name, best, sum);
}

#define TIME(loop) time_loop(#loop, loop)

void slave_time_loops(void *unused __attribute__((unused)))
{
    if (_MYID == 0) {
        TIME(triad);
        TIME(fields);
        TIME(dot);
        TIME(gather);
        TIME(branches);
        TIME(transpose);
        TIME(stencil);
        TIME(gemm);
        TIME(vector_triad);
        TIME(vector_gemm);
    }
}
