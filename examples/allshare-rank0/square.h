/* The kernel `square` squares one piece, of 1 MB, in place. */
#define CORES 64
#define TILE 2048
#define PIECE (CORES * TILE)
