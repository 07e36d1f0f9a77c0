/* Calls in both directions, with every type in registers and on the stack. */
#include <simd.h>
#include <slave.h>

double mixed(int a, double b, long *c, float d, char e, double f, int g, double h, float i, long j);
double forward(double a, int b, float c, long d, double e, short f, double g, int h);
float halve(float x);
floatv4 scale(floatv4 v, float factor);
double apply(double (*function)(double, int), double x);
long divisions(long a, long b, long *results);
double library(double x);
long factorial(long n);
long tail(long x);
long pick(long which);
long sum_to(long n);
long borrow_sp(long n);

double weigh(int a, double b, long c, float d, double e, unsigned char f, int g, double h, float i)
{
    printf("weigh: %d %g %ld %g %g %d %d %g %g\n", a, b, c, d, e, f, g, h, i);
    return b * h;
}

static double power(double x, int n)
{
    return n ? x * power(x, n - 1) : 1;
}

int negative(long x)
{
    return -x;
}

void kernel(void)
{
    long cell = 300, results[4];
    double (*volatile indirect)(int, double, long *, float, char, double, int, double, float, long) = mixed;
    floatv4 v = simd_set_floatv4(1, 2, 3, 4);
    if (_MYID != 63)
        return;
    printf("mixed: %.4f\n", mixed(-1, 0.5, &cell, 0.25f, -20, 4000, -50000, 0.125, 0.0625f, 600000));
    printf("indirect: %.4f\n", indirect(1, 0.5, &cell, 0.25f, 20, 4000, 50000, 0.125, 0.0625f, 600000));
    printf("forward: %g\n", forward(1.5, -2, 3.5f, 4, 5.5, 6, 7.5, -8));
    v = scale(v, halve(5));
    printf("floats: %g %g\n", v[0], v[3]);
    printf("apply: %g\n", apply(power, 1.5));
    divisions(-47, 5, results);
    printf("divisions: %ld %ld %ld %ld\n", results[0], results[1], results[2], results[3]);
    printf("library: %g\n", library(2));
    printf("borrowed $sp: %ld\n", borrow_sp(5));
    printf("undeclared: %d\n", undeclared(2.5, 4));
    printf("factorial %ld, tail %ld, table %ld %ld, varying frame %ld\n", factorial(10), tail(7), pick(0),
           pick(1), sum_to(100));
}
