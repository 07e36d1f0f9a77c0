#include "slave.h"
#include "dma.h"
#include <stdlib.h>

extern double field[64][128];
extern char *last_page;

__thread_local double tile[128];
__thread_local volatile int reply;
static double shared_tile[128];
static volatile int shared_reply;

#define GET(memory, ldm, bytes, gap, block) athread_get(PE_MODE, memory, ldm, bytes, &reply, 0, gap, block)

void odd_ldm(void) { GET(field[_MYID], (char *)tile + 2, 64, 0, 0); }
void odd_memory(void) { GET((char *)field[0] + 1, tile, 64, 0, 0); }
void odd_size(void) { GET(field[_MYID], tile, 62, 0, 0); }
void odd_block(void) { GET(field[_MYID], tile, 64, 8, 6); }
void odd_stride(void) { GET(field[_MYID], tile, 64, 10, 8); }
void odd_row(void) { athread_get(ROW_MODE, field[0], tile, 64, &reply, 0, 0, 0); }
void empty(void) { GET(field[_MYID], tile, _MYID < 50 ? 64 : 0, 0, 0); }
void negative(void) { GET(field[_MYID], tile, -64, 0, 0); }
void physical(void) { athread_get_p(PE_MODE, field[0], tile, 64, &reply, 0, 0, 0); }
void bad_mode(void) { athread_get(7, field[0], tile, 64, &reply, 0, 0, 0); }
void broadcast_put(void) { athread_put(BCAST_MODE, tile, field[0], 64, &reply, 0, 0); }
void no_mask(void) { if (_MYID == 0) athread_get(BCAST_MODE, field[0], tile, 64, &reply, 0, 0, 0); }
void past_ldm(void) { GET(field, tile, 65536 + 512, 0, 0); }
void from_malloc(void) { GET(field[_MYID], malloc(64), 64, 0, 0); }
void from_static(void) { GET(field[_MYID], shared_tile, 64, 0, 0); }
void swapped(void) { athread_put(PE_MODE, field[0], tile, 64, &reply, 0, 0); }
void static_reply(void) { athread_get(PE_MODE, field[0], tile, 64, &shared_reply, 0, 0, 0); }
void odd_reply(void) { athread_get(PE_MODE, field[0], tile, 64, (char *)&tile[99] + 1, 0, 0, 0); }
void null_put(void) { athread_put(PE_MODE, tile, 0, 64, &reply, 0, 0); }

void bad_op(void)
{
    dma_desc descriptor = 0;
    dma_set_op(&descriptor, 9);
    dma_set_size(&descriptor, 64);
    dma_set_reply(&descriptor, &reply);
    dma(descriptor, field[0], tile); /* bad_op */
}

void no_reply(void)
{
    dma_desc descriptor = 0;
    dma_set_op(&descriptor, DMA_GET);
    dma_set_size(&descriptor, 64);
    dma(descriptor, field[0], tile); /* no_reply */
}

void on_stack(void)
{
    double row[16];
    reply = 0;
    GET(field[_MYID], row, sizeof row, 0, 0); /* on_stack */
    while (reply != 1);
}

void unmapped(void)
{
    reply = 0;
    GET(last_page + 128 * _MYID, tile, 128, 0, 0); /* unmapped */
    while (reply != 1);
}
