/* Functions get the prefix once, and data never. */
#include <math.h>
#include <slave.h>
#include <stdlib.h>

extern int slave, results[5];
int side(void), slave_side(void), spelled_with_prefix(void), other_name(void);
void absent(void) __attribute__((weak));

static int ascending(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

void plain(void)
{
    if (_MYID == 0) {
        results[0] = side();
        results[1] = slave_side() + spelled_with_prefix();
        results[2] = other_name() + (absent ? 100 : 0);
        slave = 6;
    }
}

void slave_prefixed(int *out)
{
    int numbers[3] = {9, 7, 8};
    if (_MYID == 0) {
        qsort(numbers, 3, sizeof *numbers, ascending);
        out[3] = numbers[0];
        out[4] = (int)(pow(slave, 1.5) + sin(slave) * cos(slave));
    }
}
