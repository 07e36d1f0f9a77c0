#include <slave.h>
#include <stdlib.h>
extern double table[64 * 4], sums[64];
__thread_local double tile[4];
__thread_local volatile int reply;
__thread_local int me, bytes_wanted;

void fetch(int *bytes)
{
    me = athread_get_id(-1);
    bytes_wanted = *bytes;
    reply = 0;
    athread_get(PE_MODE, &table[me * 4], tile, bytes_wanted, (void *)&reply, 0, 0, 0);
    while (reply != 1 + (bytes_wanted == 16 && me == 9))
        ;

    sums[me] = tile[0] + tile[1];
    if (bytes_wanted == 8 && me == 3)
        abort();
}
