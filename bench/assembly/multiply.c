/* multiply.S, with intrinsics. */
#include "block.h"

#include <slave.h>

#ifdef MESH
#define TAKE(sends, value, place, load, broadcast, get) \
    if (sends) {                                        \
        broadcast(value, place);                        \
    } else {                                            \
        (value) = get(value);                           \
    }
#else
#define TAKE(sends, value, place, load, broadcast, get) load(value, place)
#endif

__attribute__((always_inline)) static inline void multiply_tile(real *a, real *b, real *c, int depth,
                                                                int sends_a, int sends_b)
{
    realv4 sums[4][4], vectors[4], factor;
    for (int i = 0; i < 16; i++) {
        simd_load(sums[i / 4][i % 4], c + i / 4 * BLOCK + i % 4 * 4);
    }
    for (int k = 0; k < depth; k++) {
#pragma unroll
        for (int j = 0; j < 4; j++) {
            TAKE(sends_b, vectors[j], b + k * BLOCK + 4 * j, simd_load, simd_loadc, simd_getc);
        }
#pragma unroll
        for (int i = 0; i < 4; i++) {
            TAKE(sends_a, factor, a + i * BLOCK + k, simd_loade, simd_loader, simd_getr);
            for (int j = 0; j < 4; j++) {
                sums[i][j] += factor * vectors[j];
            }
        }
    }
    for (int i = 0; i < 16; i++) {
        simd_store(sums[i / 4][i % 4], c + i / 4 * BLOCK + i % 4 * 4);
    }
}

void multiply(real *a, real *b, real *c, int depth, int sends_a, int sends_b)
{
    for (int i = 0; i < BLOCK; i += 4) {
        for (int j = 0; j < BLOCK; j += 16) {
            real *rows = a + i * BLOCK, *tile = c + i * BLOCK + j;
            if (sends_a && sends_b) {
                multiply_tile(rows, b + j, tile, depth, 1, 1);
            } else if (sends_a) {
                multiply_tile(rows, b + j, tile, depth, 1, 0);
            } else if (sends_b) {
                multiply_tile(rows, b + j, tile, depth, 0, 1);
            } else {
                multiply_tile(rows, b + j, tile, depth, 0, 0);
            }
        }
    }
}
