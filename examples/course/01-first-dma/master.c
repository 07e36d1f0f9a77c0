/* Step 1: the slaves square a matrix, one row each. */
#include "data.h"
#include "rows.h"

static double formula(double x)
{
    return x * x;
}

int main(void)
{
    make_rows(formula);
    athread_init();
    TRY(square, output, expected);
    athread_halt();
    return failures;
}
