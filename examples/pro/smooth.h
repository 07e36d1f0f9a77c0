/* What the master hands to the kernel: a ring of points, of which each slave core takes one piece. */
#define CORES 64
#define PIECE 4096
#define POINTS (CORES * PIECE)

struct smoothing {
    double *points;
    int steps;
};
