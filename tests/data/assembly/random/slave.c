#include <slave.h>
#include <string.h>

extern unsigned char image[512];
extern void (*const sequences[])(void *);
__thread_local unsigned char memory[512];

void kernel(long number)
{
    if (_MYID != 0)
        return;
    memcpy(memory, image, sizeof memory);
    sequences[number](memory);
    memcpy(image, memory, sizeof memory);
}
