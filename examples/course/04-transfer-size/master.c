/* Step 4: the same bytes, in pieces of three sizes. */
#include "data.h"
#include "rows.h"

static double formula(double x)
{
    return x + 1;
}

int main(void)
{
    make_rows(formula);
    athread_init();
    TRY(by_32_bytes, output, expected);
    TRY(by_256_bytes, output, expected);
    TRY(by_8192_bytes, output, expected);
    athread_halt();
    return failures;
}
