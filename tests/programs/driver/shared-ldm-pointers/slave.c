#include <slave.h>

extern int sums[64];
__thread_local int fixed[8];
int *blocks[2], *second_half;
static struct {
    int *on_stack, *in_statics, *in_memory;
} places;

static int sum()
{
    return *blocks[0] + *blocks[1] + *second_half + *places.on_stack + *places.in_statics;
}

void fill()
{
    int local[4], i;
    for (i = 0; i < 2; i++)
        blocks[i] = (int *)ldm_malloc(64);
    second_half = blocks[1] + 8;
    places.on_stack = local;
    places.in_statics = &fixed[3];
    places.in_memory = sums;
    athread_syn(ARRAY_SCOPE, 0xffff);

    *blocks[0] = *blocks[1] = *second_half = local[0] = fixed[3] = _MYID;
    athread_syn(ARRAY_SCOPE, 0xffff);
    places.in_memory[_MYID] = sum();
    for (i = 0; i < 2; i++)
        ldm_free(blocks[i], 64);
}
