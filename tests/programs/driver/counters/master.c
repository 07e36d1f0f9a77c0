/* Any counter of libswperf links, and reads zero. */
#include <athread.h>
#include <swlu.h>

extern SLAVE_FUN(measure)();
long loads = -1, instructions, cycles;

int main()
{
    long misses = -1;
    swlu_debug_init();
    swlu_prof_start_();
    athread_init();
    penv_host1_dcache_miss_init();
    penv_slave2_gld_init();
    athread_spawn(measure, 0);
    athread_join();
    penv_host1_dcache_miss_count(&misses);
    printf("%ld %ld %ld\n", misses, loads, instructions / cycles);
    return 0;
}
