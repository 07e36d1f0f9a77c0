#include <athread.h>

extern SLAVE_FUN(kernel)();
int shared = 11;
int right[64];

int main(void)
{
    int core, cores = 0;
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    for (core = 0; core < 64; core++) {
        cores += right[core] == 9;
    }
    printf("%d cores see their own variables\n", cores);
    return 0;
}
