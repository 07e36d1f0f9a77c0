/* The vector operations that the kernels use, for gcc. Only threads.c has the register messages. */
#ifndef SWEMU_BENCH_NATIVE_SIMD_H
#define SWEMU_BENCH_NATIVE_SIMD_H

typedef double doublev4 __attribute__((vector_size(32)));

/* gcc keeps a vector that is wider than the host's in memory, which would make the floor far too slow. */
typedef double doublev8 __attribute__((vector_size(__BIGGEST_ALIGNMENT__)));

void native_put(int along_column, doublev4 value, int destination);
doublev4 native_get(int along_column);

#define simd_load(value, place) ((value) = *(place))
#define simd_loade(value, place) ((value) = (doublev4){*(place), *(place), *(place), *(place)})
#define simd_vcpyfd(value) ((value) - (doublev8){0})
#define simd_putr(value, column) native_put(0, value, column)
#define simd_putc(value, row) native_put(1, value, row)
#define simd_getr(value) native_get(0)
#define simd_getc(value) native_get(1)

#endif
