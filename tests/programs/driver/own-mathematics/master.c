/* Each side has its own library, so a slave reaches neither this exp nor this y1. */
#include <athread.h>

double x = 1, results[4], y1;
extern SLAVE_FUN(compute)();

double exp(double value)
{
    return -value;
}

int main()
{
    athread_init();
    athread_spawn(compute, 0);
    athread_join();
    printf("%.3f %.3f %.3f %.3f\n", results[0], results[1], results[2], results[3]);
    return 0;
}
