#include <slave.h>

extern long squares[64];
__thread_local volatile int reply;
__thread_local long square;

void fill()
{
    square = _MYID * _MYID;
    reply = 0;
    athread_put(PE_MODE, &square, &squares[_MYID], 8, &reply, 0, 0);
    while (reply != 1);
}
