#include <athread.h>

extern SLAVE_FUN(exchange)();
long sums[64];

int main(void)
{
    int i, wrong = 0;
    athread_init();
    athread_spawn(exchange, 0);
    athread_join();
    for (i = 0; i < 64; i++) wrong += sums[i] != 7 * (299 * 300 / 2);
    printf("%d wrong\n", wrong);
    return 0;
}
