#include <crts.h>
#include <cstdlib>
#include <slave.h>

struct Job {
    double *freed;
    long *ended;
};
struct Point {
    int x, y;
};
extern long counts[64];
__thread_local Point points[2][3];
__thread_local char packet[16] = {1};
__thread_local double sink, line[40];

static __attribute__((noinline)) int *dangling(int first)
{
    int own[4] = {first};
    int *volatile kept = own;
    return kept;
}

extern "C" void kernel(void *argument)
{
    Job *job = static_cast<Job *>(argument);
    sink = job->freed[1]; // use-after-free
    sink = job->ended[0]; // dead-local
    sink = *dangling(_PEN); // dead-local
    counts[_PEN + 1] = 1; // out-of-bounds
    sink = *reinterpret_cast<int *>(packet + 2); // scalar-unaligned
    points[_PEN / 32 + 1][1].y = 1; // ldm-out-of-bounds
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 39 + round; i++) {
            line[i] = i; // ldm-out-of-bounds
        }
    }
    athread_ssync_array();
    if (_PEN == 0) exit(0); // slave-exit
}
