#include <crts.h>

extern "C" void slave_kernel(long *);
static long results[64];

int main()
{
    for (int round = 0; round < 2; round++) {
        athread_spawn(slave_kernel, results);
        athread_join();
        printf("%ld %ld %ld\n", results[0], results[1], results[63]);
    }
}
