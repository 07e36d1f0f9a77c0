/* Static data far beyond the reach of a 32-bit offset, of every kind, and hardly touched. */
#include <athread.h>

#define BYTES (3L << 29)
extern SLAVE_FUN(touch)();
char tentative[BYTES], zeroed[BYTES] = {0};
static char hidden[BYTES];
int small;

int main()
{
    athread_init();
    athread_spawn(touch, hidden);
    athread_join();
    printf("%d %d %d %d\n", tentative[BYTES - 1], zeroed[BYTES - 1], hidden[BYTES - 1], small);
    return 0;
}
