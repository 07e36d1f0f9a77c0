#include <athread.h>

extern SLAVE_FUN(fill)();
long squares[64];

main()
{
    long sum = 0;
    int i;
    athread_init();
    athread_spawn(fill, 0);
    athread_join();
    for (i = 0; i < 64; i++)
        sum += squares[i];
    printf("sum %ld\n", sum);
}
