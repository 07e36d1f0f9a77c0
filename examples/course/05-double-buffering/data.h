/* One row for each slave core. */
#define COLUMNS 8192

extern double input[64][COLUMNS], output[64][COLUMNS];
