/* One row for each slave core. */
#define COLUMNS 4096
#define TIMES 100
#define RATE 2.99

extern double input[64][COLUMNS], output[64][COLUMNS];
