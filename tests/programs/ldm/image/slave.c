/* Offsets and literal addresses are the machine's, and __thread_kernel groups overlap. */
#include <dma.h>
#include <ldm_malloc.h>
#include <slave.h>

__thread_local long plain[8];
__thread_local_fix long first[4] = {1, 2, 3, 4};
static __thread_kernel("left") long left[5000] ;
long source = 77;
long read_plainly(void);

void show(void)
{
    long local[4];
    volatile int reply = 0;
    char *block = ldm_malloc(64);
    dma_desc_u packed = {0};
    packed.packed.dma_size = 8;
    packed.packed.dma_op = DMA_GET;
    packed.packed.reply_addr = (long)&reply;
    dma(packed.dma_v, &source, (long)local & 0xffff);
    dma_wait(&reply, 1);
    plain[1] = 2 * _MYID;
    if (_MYID == 9) {
        printf("_MYID at %p is %d; first at %p holds %ld\n", &_MYID, *(int *)0x4c, first, ((long *)0x80)[2]);
        printf("block at %ld; local in the top kilobyte: %d, holds %ld\n", (long)block, (long)local >> 10 == 63, local[0]);
        printf("plain extern %ld\n", read_plainly());
    }
    ldm_free(block, 64);
}

void write_left(void)
{
    left[4000] = _MYID;
}
