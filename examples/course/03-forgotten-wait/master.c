/* Step 3: this program is wrong on purpose. */
#include "data.h"
#include "rows.h"

static double formula(double x)
{
    return 3 * x;
}

int main(void)
{
    make_rows(formula);
    athread_init();
    TRY(triple, output, expected);
    athread_halt();
    return failures;
}
