#include "shared.h"

#include <athread.h>

extern SLAVE_FUN(fill)();
extern SLAVE_FUN(verify)();
extern __thread int initialised;
extern __thread long fixed[4];
extern long source[64];
extern int one_copy;

int main(void)
{
    int core;
    for (core = 0; core < 64; core++) {
        source[core] = 1000 + core;
    }
    athread_init();
    athread_spawn(fill, 0);
    athread_join();
    athread_spawn(verify, 0);
    athread_join();
    for (core = 0; core < 64; core++) {
        if (failures[core]) {
            printf("core %d failed at line %d\n", core, failures[core]);
        }
    }
    printf("%d %ld %d %d\n", h2ldm(initialised, 5, 0), h2ldm(fixed[3], 63, 0), h2ldm(in_header, 9, 0), one_copy);
    return 0;
}
