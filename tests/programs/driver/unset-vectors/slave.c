#include <simd.h>
#include <slave.h>

extern double side;
extern int near[64];

void measure()
{
    doublev4 d[3];
    d[0] = side;
    near[_MYID] = simd_vextf0(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]) < 10;
}
