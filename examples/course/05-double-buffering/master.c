/* Step 5: one buffer or two, for cores that run freely and for cores that keep in step. */
#include "data.h"
#include "rows.h"

static double formula(double x)
{
    return sqrt(x) / (1 + x);
}

int main(void)
{
    make_rows(formula);
    athread_init();
    TRY(one_buffer, output, expected);
    TRY(two_buffers, output, expected);
    TRY(one_buffer_in_step, output, expected);
    TRY(two_buffers_in_step, output, expected);
    athread_halt();
    return failures;
}
