/* bsub -cgsp sets how many cores there are, for the resident loop and for tasks too. */
#include <athread.h>

extern void SLAVE_FUN(count)(), SLAVE_FUN(add)();

int sum;

int main(void)
{
    int *cross = malloc_cross(sizeof *cross);
    *cross = 0;
    athread_init();
    athread_enter64();
    athread_spawn64(SLAVE_FUN(count), cross);
    athread_join64();
    athread_leave64();
    athread_spawn_task(add, 101);
    athread_join();
    printf("%d cores, %d ran, %d\n", athread_get_max_threads(), *cross, sum);
    return 0;
}
