#include <crts.h>
#include <stdio.h>

extern void SLAVE_FUN(kernel)(void *);
int count, seen[64];

int main(void)
{
    int late = 0;
    athread_spawn(kernel, 0);
    athread_join();
    for (int core = 0; core < 64; core++) {
        late += seen[core] != 0;
    }
    printf("count %d, and %d cores read it late\n", count, late);
    return 0;
}
