#include <athread.h>

void slave_time_loops(void *unused);

int main(void)
{
    athread_init();
    athread_spawn(time_loops, NULL);
    return athread_join();
}
