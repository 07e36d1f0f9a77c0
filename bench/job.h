/* What the benchmarks' one master hands to every kernel. A kernel reads a and b, and writes c. */
#ifndef SWEMU_BENCH_JOB_H
#define SWEMU_BENCH_JOB_H

struct job {
    double *a, *b, *c;
    long count;                           /* of doubles in each array */
    long rounds;                          /* of the kernel's own loop, if it has one */
    int is_timed;                         /* the first and the last spawn are not */
    int *row_starts, *row_ends, *columns; /* room for the shape of a sparse matrix, `count` ints each */
};

#endif
