/* The argument of the kernel `sum_tiles`. */
#define CORES 64
#define TILE 4096

struct summing {
    const long *values;
    long tiles;
    long sums[CORES]; /* each core's result */
};
