#include <math.h>

/* This replaces the library's for every slave file. */
double log(double x)
{
    return 7 * x;
}

double exp2(double x)
{
    return pow(2, x);
}
