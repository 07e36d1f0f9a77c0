#include <crts.h>
#include <iostream>

extern "C" void slave_kernel(long *);
static long results[64];

int main()
{
    for (int round = 0; round < 2; round++) {
        athread_spawn(slave_kernel, results);
        athread_join();
        std::cout << results[0] << " " << results[1] << " " << results[63] << std::endl;
    }
}
