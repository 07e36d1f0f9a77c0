/* How each step's master runs a kernel, and compares its result with one that it worked out itself. */
#include <athread.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures;

static inline void judge(const char *name, const double *result, const double *expected, long count)
{
    long wrong = 0;
    for (long i = 0; i < count; i++) {
        wrong += !(fabs(result[i] - expected[i]) <= 1e-9 * (1 + fabs(expected[i])));
    }
    if (wrong) {
        printf("%s: WRONG in %ld of %ld places\n", name, wrong, count);
        failures++;
    } else {
        printf("%s: right\n", name);
    }
}

/* `result` and `expected` are arrays of doubles, of any shape. */
#define TRY(kernel, result, expected)                                                         \
    do {                                                                                      \
        extern void SLAVE_FUN(kernel)(void);                                                  \
        memset(result, 0, sizeof result);                                                     \
        athread_spawn(kernel, 0);                                                             \
        athread_join();                                                                       \
        judge(#kernel, (double *)result, (double *)expected, sizeof result / sizeof(double)); \
    } while (0)
