#include <athread.h>

extern SLAVE_FUN(kernel)();
extern int SLAVE_FUN(twice)(int);

int main(void)
{
    athread_init();
    athread_spawn(kernel, slave_twice);
    athread_join();
    return 0;
}
