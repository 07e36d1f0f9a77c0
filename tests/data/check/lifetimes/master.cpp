#include <athread.h>
#include <vector>

extern "C" void slave_kernel(void *);

struct Job {
    double *freed;
    long *ended;
};
Job job;
long counts[64];

static __attribute__((noinline)) void start()
{
    long sizes[8] = {1};
    job.ended = sizes;
    athread_spawn(slave_kernel, &job);
}

int main()
{
    athread_init();
    {
        std::vector<double> values(64, 1.0);
        job.freed = values.data();
    }
    start();
    athread_join();
}
