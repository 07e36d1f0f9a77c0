/* Each core has its own rounding mode and exception flags, and none takes over the master's. */
#include <athread.h>
#include <fenv.h>

extern SLAVE_FUN(kernel)();
int wrong[64];

int main(void)
{
    int core, count = 0;
    fesetround(FE_DOWNWARD);
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    for (core = 0; core < 64; core++) count += wrong[core] != 0;
    printf("wrong cores: %d\n", count);
    printf("the master rounds down: %d\n", fegetround() == FE_DOWNWARD);
    printf("the master divided by zero: %d\n", fetestexcept(FE_DIVBYZERO) != 0);
    return 0;
}
