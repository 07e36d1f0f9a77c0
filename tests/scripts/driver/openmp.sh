#!/bin/bash
# All of a master's files agree on whether OpenMP is on, and only those with directives go to GCC.
. "$SWEMU_TESTS/harness/lib.sh"

cat >count.c <<'END'
#include <omp.h>
int thread_count(void)
{
#ifdef _OPENMP
    return omp_get_max_threads();
#else
    return 1;
#endif
}
END
cat >main.c <<'END'
#include <stdio.h>
int thread_count(void);
int main(void)
{
    int arrived = 0;
#ifdef _OPENMP
#pragma omp parallel reduction(+ : arrived)
#endif
    arrived++;
    printf("%d of %d\n", arrived, thread_count());
    return 0;
}
END
export OMP_NUM_THREADS=3

swgcc -mhost -fopenmp count.c main.c -o parallel
expect_equal "$(./parallel)" "3 of 3"
swgcc -mhost count.c main.c -o serial
expect_equal "$(./serial)" "1 of 1"

cp count.c count.cpp
for source in count.c count.cpp; do
    run swgcc -mhost -fopenmp -c "$source"
    expect_status 0
    expect_equal "$(cat "$stderr")" ""
done
