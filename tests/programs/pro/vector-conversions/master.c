#include <crts.h>

extern void SLAVE_FUN(kernel)(void *);

int main(void)
{
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    return 0;
}
