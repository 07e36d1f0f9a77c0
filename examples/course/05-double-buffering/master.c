/* Step 5: one buffer or two, for cores that run freely and for cores that keep in step. */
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
            expected[row][i] = sqrt(x) / (1 + x);
        }
    }
    athread_init();
    TRY(one_buffer, output, expected);
    TRY(two_buffers, output, expected);
    TRY(one_buffer_in_step, output, expected);
    TRY(two_buffers_in_step, output, expected);
    athread_halt();
    return failures;
}
