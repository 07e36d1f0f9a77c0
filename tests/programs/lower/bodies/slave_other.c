#include <simd.h>
#include <stdarg.h>

struct big {
    long words[9];
};

int twice(int value)
{
    return 2 * value;
}

static int square(int value)
{
    return value * value;
}

int (*const table[])(int) = {twice, square};

int next_number(void)
{
    static int last;
    return ++last;
}

int total(int count, ...)
{
    int sum = 0;
    va_list list;
    va_start(list, count);
    while (count--) {
        sum += va_arg(list, int);
    }
    va_end(list);
    return sum;
}

struct big reversed(struct big big)
{
    int i;
    for (i = 0; i < 4; i++) {
        long first = big.words[i];
        big.words[i] = big.words[8 - i];
        big.words[8 - i] = first;
    }
    return big;
}

doublev4 scaled(doublev4 vector, double factor)
{
    return vector * factor;
}

/* clang-format off */
old_style(count, factor) short count; float factor;
{
    return count * factor;
}
/* clang-format on */

int replaced(void)
{
    return 2;
}
