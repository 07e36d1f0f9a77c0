#include <crts.h>

extern void SLAVE_FUN(kernel)(void *);
int checked[64];

int main(void)
{
    int sum = 0;
    athread_spawn(kernel, 0);
    athread_join();
    for (int core = 0; core < 64; core++) {
        sum += checked[core];
    }
    printf("%d results agree with the model\n", sum);
    return 0;
}
