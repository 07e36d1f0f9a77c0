/* Step 2: the same sums, with and without DMA. */
#include "data.h"
#include "rows.h"

static double formula(double x)
{
    return 2 * x + 1;
}

int main(void)
{
    make_rows(formula);
    athread_init();
    TRY(direct, output, expected);
    TRY(by_dma, output, expected);
    athread_halt();
    return failures;
}
