#include <slave.h>

void ask(int *answer)
{
    if (_MYID == 21)
        *answer = _MYID;
}
