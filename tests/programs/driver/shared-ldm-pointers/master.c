/* All cores keep their LDM addresses in the same plain globals, which works where the addresses are equal. */
#include <athread.h>

extern SLAVE_FUN(fill)();
int sums[64];

int main()
{
    int i, right = 0;
    athread_init();
    athread_spawn(fill, 0);
    athread_join();
    for (i = 0; i < 64; i++)
        right += sums[i] == 5 * i;
    printf("%d right\n", right);
    return 0;
}
