#include <athread.h>

extern SLAVE_FUN(kernel)();
int wrong[64];

int main(void)
{
    int core, total = 0;
    memset(wrong, 1, sizeof wrong);
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    for (core = 0; core < 64; core++)
        total += wrong[core];
    printf("%d wrong\n", total);
    return 0;
}
