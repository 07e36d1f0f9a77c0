#include <athread.h>

extern SLAVE_FUN(kernel)();

int main(void)
{
    athread_init();
    athread_spawn(kernel, 8);
    athread_join();
    return 0;
}
