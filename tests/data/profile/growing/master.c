/* Usage: program SPAWNS BYTES [STATUS]. */
#include <athread.h>

extern void SLAVE_FUN(fetch)(long bytes);

char data[64][4096] __attribute__((aligned(128)));

int main(int argc, char **argv)
{
    long spawns = atol(argv[1]);
    athread_init();
    while (spawns-- > 0) {
        athread_spawn(fetch, atol(argv[2]));
        athread_join();
    }
    return argc > 3 ? atoi(argv[3]) : 0;
}
