#define ROWS 1024
#define COLUMNS 512

/* One rank's part of the matrix, and a length for each of its rows. */
struct share {
    double (*rows)[COLUMNS];
    double *lengths;
    long count;
};
