#include <math.h>
#include <slave.h>

extern double x, results[4];

void compute()
{
    if (_MYID == 0) {
        results[0] = exp(x);
        results[1] = y1(x);
        results[2] = log(x);
        results[3] = exp2(x);
    }
}
