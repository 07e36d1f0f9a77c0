#include <math.h>
#include <slave.h>

extern double (*operation)(double);
extern double result;
double triple(double x);

double halve(double x) { return x / 2; }
static double twice(double x) { return 2 * x; }

double apply(double (*function)(double), double x)
{
    return function(x); /* hidden */ /* visible */
}

void calls(void)
{
    if (_MYID == 0) result = apply(operation, apply(twice, 8));
}

void calls_own(void)
{
    double (*volatile table[])(double) = {twice, sqrt, triple};
    if (_MYID == 0) result = table[2](table[1](table[0](8)));
}
