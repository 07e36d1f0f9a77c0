#include <athread.h>

extern SLAVE_FUN(nothing)();

volatile int done;

int main(int argc, char **argv)
{
#define IS(name) (strcmp(argv[1], #name) == 0)
    if (IS(no_init)) athread_spawn(nothing, 0); /* no_init */
    athread_init();
    if (IS(no_spawn)) athread_join(); /* no_spawn */
    if (IS(too_many)) athread_set_num_threads(65); /* too_many */
    athread_spawn(nothing, 0); /* first_spawn */
    if (IS(no_join)) athread_spawn(nothing, 0); /* no_join */
    if (IS(early_halt)) athread_halt(); /* early_halt */
    if (IS(waits_in_vain)) while (!done); /* waits_in_vain */
    athread_join();
    if (IS(two_joins)) athread_join(); /* two_joins */
    athread_halt();
    if (IS(after_halt)) athread_spawn(nothing, 0); /* after_halt */
    return 0;
}
