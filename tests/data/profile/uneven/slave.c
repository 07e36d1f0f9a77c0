#include <slave.h>

extern double field[64][1024];

__thread_local double tile[128], level;
__thread_local volatile int reply;

/* Core 9 has the most work, and core 20 the least. */
void smooth(long steps)
{
    int id = athread_get_id(-1);
    steps = id == 9 ? 2 * steps : id == 20 ? steps / 2 : steps;
    for (int piece = 0; piece < 8; piece++) {
        reply = 0;
        athread_get(PE_MODE, &field[id][128 * piece], tile, sizeof tile, &reply, 0, 0, 0);
        while (reply != 1) {
        }
        for (long step = 0; step < steps; step++) {
            /* clang-format off */
            level = level * 0.5 + tile[step % 128]; /* this line is far wider than a telephone's screen or a sheet of paper, and its last word is omega */
            /* clang-format on */
        }
    }
    athread_put(PE_MODE, tile, field[id], sizeof tile, &reply, 0, 0);
    while (reply != 2) {
    }
}

void tick(void)
{
    for (int i = 0; i < 2000; i++) {
        level = level * 0.5 + 1;
    }
}
