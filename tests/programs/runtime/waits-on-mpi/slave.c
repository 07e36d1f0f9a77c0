#include "slave.h"

extern volatile int go;
extern int sum;

void wait_for_master(void)
{
    while (_MYID == 0 && !go);
    athread_syn(ARRAY_SCOPE, 0xffff);
    updt_addw(go, &sum);
}
