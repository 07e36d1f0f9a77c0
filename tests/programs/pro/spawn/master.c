#include <crts.h>

extern void SLAVE_FUN(kernel)(void *);
long results[64];

int main(void)
{
    long sum = 0;
    athread_spawn(kernel, results);
    athread_join();
    for (int core = 0; core < 64; core++) {
        sum += results[core];
    }
    printf("sum %ld\n", sum);
    return 0;
}
