/* A kernel wholly in assembly: DMA through a descriptor that it packs itself, polling, messages and barriers.
 */
#include <athread.h>

extern SLAVE_FUN(kernel)();
double cells[64][4] __attribute__((aligned(32)));

static double first(int core, int lane)
{
    return core * 10 + lane;
}

int main(void)
{
    int core, lane, wrong = 0;
    for (core = 0; core < 64; core++)
        for (lane = 0; lane < 4; lane++)
            cells[core][lane] = first(core, lane);
    athread_init();
    athread_spawn(kernel, cells);
    athread_join();
    for (core = 0; core < 64; core++) {
        for (lane = 0; lane < 4; lane++) {
            double broadcasts =
                first(core & 56, lane) + first(core & 56, 1) + first(core & 7, lane) + first(core & 7, 2);
            wrong += cells[core][lane] != broadcasts + first(core ^ 1, lane) + first(core ^ 8, lane);
        }
    }
    printf("%d wrong\n", wrong);
    return 0;
}
