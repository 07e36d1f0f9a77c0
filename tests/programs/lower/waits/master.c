/* The master waits for a resident kernel in several ways, and the kernel for the master. */
#include <athread.h>

extern SLAVE_FUN(for_replies)();
extern SLAVE_FUN(for_cores)();
extern SLAVE_FUN(for_master)();
extern __thread int order;
int source[64], right[64], protected_count;
int bare_answer;
volatile int answers[64];

int main(void)
{
    int core, sum = 0;
    for (core = 0; core < 64; core++) {
        source[core] = core + 1;
    }
    athread_init();
    athread_spawn(for_replies, 0);
    athread_join();
    for (core = 0; core < 64; core++) {
        sum += right[core];
    }
    printf("%d waits for a reply\n", sum);

    athread_spawn(for_cores, 0);
    athread_join();
    printf("%d turns under a lock\n", protected_count);

    athread_spawn(for_master, 0);
    while (!bare_answer) {
    }
    for (core = 63; core >= 0; core--) {
        h2ldm(order, core, 0) = core + 1;
    }
    do {
        for (core = sum = 0; core < 64; core++) {
            sum += answers[core];
        }
    } while (sum != 64 * 65 / 2);
    athread_join();
    printf("answers add up to %d\n", sum);
    return 0;
}
