#include "slave.h"

__thread_local volatile long order;
__thread_local double sum;
extern volatile int told, may_end;

void serve(void)
{
    int i;
    athread_syn(ARRAY_SCOPE, 0xffff);
    for (i = 0; i < 20000; i++) sum = sum * 0.5 + i;
    order = 0;
    if (_MYID == 0) told = 1;
    while (!may_end);
}
