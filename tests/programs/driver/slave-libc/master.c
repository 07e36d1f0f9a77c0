#include <athread.h>

extern SLAVE_FUN(compute)();

int main()
{
    double half = 0.5;
    athread_init();
    athread_spawn(compute, &half);
    athread_join();
    return 0;
}
