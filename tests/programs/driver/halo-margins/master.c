/* As on the machine, a large block begins on a vector, and a halo beyond an array's ends can be read. */
#include <athread.h>

#define BYTES (4 << 20)

extern SLAVE_FUN(fetch)();
char small[1024], large[BYTES], *ends[8];

int main()
{
    int i, aligned = 0;
    for (i = 0; i < 6; i += 2) {
        char *block = malloc(BYTES + 16 * i);
        aligned += (long)block % 32 == 0;
        ends[i] = block - 32768;
        ends[i + 1] = block + BYTES;
    }
    ends[6] = small + sizeof small;
    ends[7] = large + sizeof large;
    athread_init();
    athread_spawn(fetch, 0);
    athread_join();
    printf("%d aligned\n", aligned);
    return 0;
}
