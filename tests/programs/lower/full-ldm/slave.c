/* All of this fits on the machine, though the sizes add up to several times LDM. */
#include <ldm_malloc.h>
#include <slave.h>

extern long sums[64];

__thread_local char common[8000];
__thread_kernel("a") char first[24000];
__thread_kernel("b") char second[24000];
__thread_kernel("c") char third[12000], fourth[12000];
static __thread_local char unused[60000];

static __attribute__((noinline)) long use(volatile char *bytes, long count)
{
    bytes[0] = bytes[count - 1] = 1;
    return bytes[0] + bytes[count - 1];
}

static inline long inlined(void)
{
    char array[32000];
    return use(array, sizeof array);
}

static inline __attribute__((always_inline)) long always_inlined(void)
{
    char array[32000];
    return use(array, sizeof array);
}

static long recurse(int depth)
{
    char array[1000];
    return depth ? use(array, sizeof array) + recurse(depth - 1) + array[0] : 0;
}

static long in_blocks(int choice)
{
    char never_used[60000];
    if (choice % 2) {
        char odd[32000];
        return use(odd, sizeof odd);
    } else {
        char even[32000];
        return use(even, sizeof even);
    }
}

static long in_turns(long count)
{
    long turn, sum = 0;
    for (turn = 0; turn < 10; turn++) {
        char array[10 * count];
        if (turn % 2) {
            continue;
        }
        sum += use(array, sizeof array);
    }
    return sum;
}

void kernel(long count)
{
    long sum = use(common, sizeof common) + use(first, 1) + use(second, 1) + use(third, 1) + use(fourth, 1);
    char *block;
    sum += inlined() + always_inlined() + inlined() + always_inlined();
    sum += recurse(25) + in_blocks(_MYID) + in_turns(count);
    block = ldm_malloc(32000);
    sums[_MYID] = sum + use(block, 32000);
    ldm_free(block, 32000);
}
