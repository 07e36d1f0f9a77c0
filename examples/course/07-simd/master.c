/* Step 7: each value goes through the logistic map, x = r x (1 - x), many times. */
#include "data.h"
#include "rows.h"

static double iterate(double x)
{
    for (int time = 0; time < TIMES; time++) {
        x = RATE * (x - x * x);
    }
    return x;
}

int main(void)
{
    make_rows(iterate);
    athread_init();
    TRY(scalar, output, expected);
    TRY(vector, output, expected);
    TRY(four_vectors, output, expected);
    athread_halt();
    return failures;
}
