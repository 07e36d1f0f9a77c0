#include <crts.h>

extern void SLAVE_FUN(kernel)(void *);
int compared[64], wrong[64];

int main(void)
{
    int all_compared = 0, all_wrong = 0;
    athread_spawn(kernel, 0);
    athread_join();
    for (int core = 0; core < 64; core++) {
        all_compared += compared[core];
        all_wrong += wrong[core];
    }
    printf("%d compared, %d wrong\n", all_compared, all_wrong);
    return 0;
}
