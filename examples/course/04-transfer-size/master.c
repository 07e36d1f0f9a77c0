/* Step 4: the same bytes, in pieces of three sizes. */
#include "data.h"
#include "verdict.h"

double input[64][COLUMNS] __attribute__((aligned(128)));
double output[64][COLUMNS] __attribute__((aligned(128)));
static double expected[64][COLUMNS];

int main(void)
{
    for (int row = 0; row < 64; row++) {
        for (int i = 0; i < COLUMNS; i++) {
            double x = input[row][i] = (row + i % 61 + 1) / 128.0;
            expected[row][i] = x + 1;
        }
    }
    athread_init();
    TRY(by_32_bytes, output, expected);
    TRY(by_256_bytes, output, expected);
    TRY(by_8192_bytes, output, expected);
    athread_halt();
    return failures;
}
