#include "slave.h"
#include "square.h"

__thread_local double tile[TILE];
__thread_local volatile int reply;

void square(double *piece)
{
    double *mine = piece + athread_get_id(-1) * TILE;
    int i;

    reply = 0;
    athread_get(PE_MODE, mine, tile, sizeof tile, (void *)&reply, 0, 0, 0);
    while (reply != 1) {
    }
    for (i = 0; i < TILE; i++) {
        tile[i] *= tile[i];
    }
    athread_put(PE_MODE, tile, mine, sizeof tile, (void *)&reply, 0, 0);
    while (reply != 2) {
    }
}
