/* A vector keeps all its lanes while the runtime moves another core's pointer to this core's LDM. */
#include <simd.h>
#include <slave.h>

extern double sums[4];
__thread_local doublev4 terms[8];
doublev4 *volatile places[8];
int count = 8;

void kernel(void)
{
    doublev4 sum = 1.0;
    int i;
    for (i = 0; i < 8; i++) {
        terms[i] = simd_set_doublev4(1, 2, 3, 4);
        if (_MYID == 0)
            places[i] = &terms[i];
    }
    athread_syn(ARRAY_SCOPE, 0xffff);
    for (i = 0; i < count; i++)
        sum += *places[i];
    if (_MYID == 63)
        simd_storeu(sum, sums);
}
