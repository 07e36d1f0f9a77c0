#include "data.h"
#include "transfer.h"
#include <math.h>

#define COUNT 512
#define PIECES (COLUMNS / COUNT)

__thread_local double in[2][COUNT], out[2][COUNT];
__thread_local volatile int fetched[2], stored[2];

/* Many solvers must meet at a barrier before each round of work. */
static void work(int side, int in_step)
{
    if (in_step) {
        athread_syn(ARRAY_SCOPE, 0xffff);
    }
    for (int i = 0; i < COUNT; i++) {
        out[side][i] = sqrt(in[side][i]) / (1 + in[side][i]);
    }
}

static void by_turns(int in_step)
{
    int me = athread_get_id(-1);
    for (int piece = 0; piece < PIECES; piece++) {
        FETCH(&input[me][piece * COUNT], in[0], sizeof in[0]);
        work(0, in_step);
        STORE(out[0], &output[me][piece * COUNT], sizeof out[0]);
    }
}

static void start_fetch(int me, int piece)
{
    int side = piece % 2;
    fetched[side] = 0;
    athread_get(PE_MODE, &input[me][piece * COUNT], in[side], sizeof in[0], (void *)&fetched[side], 0, 0, 0);
}

/* While the core works on one side, the next piece arrives on the other, and the last result leaves it. */
static void overlapped(int in_step)
{
    int me = athread_get_id(-1);
    stored[0] = stored[1] = 1;
    start_fetch(me, 0);
    for (int piece = 0; piece < PIECES; piece++) {
        int side = piece % 2;
        if (piece + 1 < PIECES) {
            start_fetch(me, piece + 1);
        }
        while (fetched[side] != 1) {
        }
        while (stored[side] != 1) {
        }
        work(side, in_step);
        stored[side] = 0;
        athread_put(PE_MODE, out[side], &output[me][piece * COUNT], sizeof out[0], (void *)&stored[side], 0,
                    0);
    }
    while (stored[0] != 1 || stored[1] != 1) {
    }
}

void one_buffer(void)
{
    by_turns(0);
}

void two_buffers(void)
{
    overlapped(0);
}

void one_buffer_in_step(void)
{
    by_turns(1);
}

void two_buffers_in_step(void)
{
    overlapped(1);
}
