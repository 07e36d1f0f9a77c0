/* program MILLISECONDS: long waits, none of which is a deadlock. */
#include <athread.h>
#include <unistd.h>

extern SLAVE_FUN(kernel)();
volatile int go, total;

int main(int argc, char **argv)
{
    long milliseconds = atol(argv[1]);
    athread_init();
    athread_spawn(kernel, (void *)milliseconds);
    usleep(1000 * milliseconds);
    go = 1;
    athread_join();
    printf("%d cores finished\n", total);
    return 0;
}
