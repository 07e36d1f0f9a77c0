#include <athread.h>

extern SLAVE_FUN(kernel)();
long sums[64];

int main(void)
{
    int core, right = 0;
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    for (core = 0; core < 64; core++) {
        right += sums[core] == 5 + 7 + 5 + 7;
    }
    printf("%d right\n", right);
    return 0;
}
