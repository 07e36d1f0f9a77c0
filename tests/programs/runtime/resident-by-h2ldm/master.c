/* The cores spin on a word of their own LDM, which the master sets after a long pause. */
#include <athread.h>
#include <unistd.h>

extern SLAVE_FUN(serve)();
extern __thread volatile long order, answer;

int main(void)
{
    long step, sum;
    int core;
    athread_init();
    athread_spawn(serve, 0);
    usleep(400000);
    for (step = 1; step <= 2; step++) {
        for (core = 0; core < 64; core++) h2ldm(order, core, 0) = step;
        for (sum = core = 0; core < 64; core++) {
            while (h2ldm(answer, core, 0) / 100 != step);
            sum += h2ldm(answer, core, 0);
        }
        printf("%ld\n", sum);
    }
    athread_join();
    return 0;
}
