/* The blocks that multiply.S and multiply.c work on. -DSINGLE makes them floats, and with -DMESH a core's
 * blocks of A and B reach its row and its column as register messages. */
#ifndef SWEMU_BENCH_BLOCK_H
#define SWEMU_BENCH_BLOCK_H

#define BLOCK 32

#ifndef __ASSEMBLER__
#include <simd.h>

#ifdef SINGLE
typedef float real;
typedef floatv4 realv4;
#else
typedef double real;
typedef doublev4 realv4;
#endif

/* c += a b, in tiles of four rows by four vectors. */
void multiply(real *a, real *b, real *c, int depth, int sends_a, int sends_b);
#endif

#endif
