#include <slave.h>
#include <string.h>

extern char first[1000], second[1000];
extern volatile int bytes;

void copy()
{
    char buffer[1000];
    volatile int reply = 0;
    if (_MYID != 0)
        return;
    athread_get(PE_MODE, first, buffer, bytes, &reply, 0, 0, 0);
    while (reply != 1);
    memcpy(second, buffer, bytes);
}
