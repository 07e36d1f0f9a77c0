/* Aligning large blocks does not keep the heap from reusing them, even when small ones fill the gaps. */
#include <athread.h>
#include <unistd.h>

void *volatile blocks[3], *volatile small;

int main()
{
    char *start = sbrk(0);
    int round, i;
    for (round = 0; round < 1000; round++) {
        for (i = 0; i < 3; i++) {
            blocks[i] = malloc(1000000);
            small = malloc(8 + (round * 7 + i) % 60);
        }
        for (i = 0; i < 3; i++)
            free(blocks[i]);
    }
    puts((char *)sbrk(0) - start < 50000000 ? "bounded" : "growing");
    return 0;
}
