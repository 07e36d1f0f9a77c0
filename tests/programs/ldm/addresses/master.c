#include <athread.h>

extern SLAVE_FUN(kernel)();
int wrong_lines[64];
void *carried[64];
long **published;

int main(void)
{
    int core, wrong = 0;
    athread_init();
    athread_spawn(kernel, 4000);
    athread_join();
    for (core = 0; core < 64; core++) {
        if (wrong_lines[core] || (long)carried[core] != 4000) {
            printf("core %d: line %d, carried %ld\n", core, wrong_lines[core], (long)carried[core]);
            wrong++;
        }
    }
    printf("%d wrong\n", wrong);
    return 0;
}
