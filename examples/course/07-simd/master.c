/* Step 7: each value goes through the logistic map, x = r x (1 - x), many times. */
#include "data.h"
#include "verdict.h"

double input[64][COLUMNS] __attribute__((aligned(128)));
double output[64][COLUMNS] __attribute__((aligned(128)));
static double expected[64][COLUMNS];

static double iterate(double x)
{
    for (int time = 0; time < TIMES; time++) {
        x = RATE * (x - x * x);
    }
    return x;
}

int main(void)
{
    for (int row = 0; row < 64; row++) {
        for (int i = 0; i < COLUMNS; i++) {
            double x = input[row][i] = (row + i % 61 + 1) / 128.0;
            expected[row][i] = iterate(x);
        }
    }
    athread_init();
    TRY(scalar, output, expected);
    TRY(vector, output, expected);
    TRY(four_vectors, output, expected);
    athread_halt();
    return failures;
}
