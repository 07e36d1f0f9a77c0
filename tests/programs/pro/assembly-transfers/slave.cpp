/* DMA, RMA and barriers, with descriptors that the program packs by itself. */
#include <crts.h>

typedef int descriptor __attribute__((__mode__(__V1XI__)));
static_assert(sizeof(descriptor) == 64, "a descriptor fills a register");

enum { PUT, GET };

/* The reply word is on the stack, and reaches the descriptor as 32 bits of its address. */
template <int operation, typename T> static inline void copy(T *memory, T *ldm, int count)
{
    descriptor scratch;
    long reply;
    asm("ble %[bytes], 2f\n"
        "stl $31, 0(%[reply])\n"
        "vinsw %[reply], $31, 2, %[scratch]\n"
        "sll %[operation], 56, %[scratch]\n"
        "vinsw %[bytes], %[scratch], 0, %[scratch]\n"
        "dma %[scratch], %[memory], %[ldm]\n"
        "1: ldw $40, 0(%[reply])\n"
        "beq $40, 1b\n"
        "2: memb"
        : [scratch] "=&r"(scratch)
        : [memory] "r"(memory), [ldm] "r"(ldm), [reply] "r"(&reply), [bytes] "r"(count * sizeof(T)),
          [operation] "r"(operation)
        : "$40", "memory");
}

__thread_local long first[8], second[8], third[8];
__thread_local volatile int local_replies, remote_replies;

static unsigned long offset(const volatile void *address)
{
    return (unsigned long)address & 0x3ffff;
}

static void exchange(unsigned long operation, unsigned long peer, long *remote, long *local, int replies)
{
    asm volatile("vinsf %1, $31, 1, $33; mov %0, $33; rma $33, %2, %3"
                 :
                 : "r"(operation << 56 | sizeof first), "r"(offset(&remote_replies) << 32 | offset(&local_replies)),
                   "r"(peer << 20 | offset(remote)), "r"(offset(local))
                 : "$33", "memory");
    while (local_replies < replies || remote_replies < replies) {
    }
}

extern "C" void kernel(long (*rows)[8])
{
    long core = CRTS_tid;
    local_replies = remote_replies = 0;
    copy<GET>(rows[core], first, 8);
    copy<GET>(rows[0], first, 0);
    asm volatile("synr %0; sync %0" : : "r"(0xff) : "memory");
    exchange(PUT, core ^ 9, second, first, 1);
    asm volatile("synp %0" : : "r"(core ^ 36) : "memory");
    exchange(GET, core ^ 36, second, third, 2);
    copy<PUT>(rows[core], third, 8);
}
