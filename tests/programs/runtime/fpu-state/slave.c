#include <fenv.h>
#include <slave.h>

extern int wrong[64];

void kernel(void)
{
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD};
    volatile double one = 1, tiny = 1e-30, zero = 0, infinity;
    int mode = modes[_MYID % 3], divides = _MYID % 5 == 0, overflows = _MYID % 7 == 0;
    int bad = fegetround() != FE_TONEAREST || one - tiny != 1;
    fesetround(mode);
    if (divides) infinity = one / zero;
    if (overflows) feraiseexcept(FE_OVERFLOW);
    athread_syn(ARRAY_SCOPE, 0xffff);
    bad |= fegetround() != mode;
    bad |= (one + tiny > 1) != (mode == FE_UPWARD) || (one - tiny < 1) != (mode == FE_DOWNWARD);
    bad |= !fetestexcept(FE_DIVBYZERO) == divides || !fetestexcept(FE_OVERFLOW) == overflows;
    wrong[_MYID] = bad;
}
