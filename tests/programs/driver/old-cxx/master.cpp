// Declarations with no type, and names from headers that are never included. The vectors keep it from g++.
#include <vector>
extern "C" {
#include <athread.h>
#include <mpi.h>
#include <simd.h>
extern SLAVE_FUN(first)();
}
extern "C" SLAVE_FUN(second)();

int values[2];

main()
{
    athread_init();
    athread_spawn(first, 0);
    athread_join();
    athread_spawn(second, 0);
    athread_join();
    std::vector<int> sorted(values, values + 2);
    std::sort(sorted.begin(), sorted.end());
    doublev4 wide = sorted[0];
    double narrow = wide;
    printf("%g %d %d\n", narrow, sorted[1], INT_MAX);
}
