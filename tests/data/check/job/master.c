/* Usage: program WHAT, which goes to the kernel. */
#include <athread.h>

double a[64][8], total;
extern void SLAVE_FUN(kernel)(char *what);

int main(int argc, char **argv)
{
    athread_init();
    athread_spawn(kernel, argv[1]);
    athread_join();
    puts("done");
    return 0;
}
