/* Each round, every core passes a value to the next in its row, and then to the next in its column. */
#include "kernel.h"

void slave_kernel(struct job *job)
{
    int right = (_MYID + 1) % 8;
    int below = (_MYID / 8 + 1) % 8;
    long rounds = job->rounds;
    double own = _MYID;
    doublev4 value, step;
    simd_loade(step, &own);
    value = step;
    for (long round = 0; round < rounds; round++) {
        simd_putr(value, right);
        value = simd_getr(value);
        simd_putc(value, below);
        value = simd_getc(value) + step;
    }
    job->c[_MYID] = ((double *)&value)[3];
}
