#include <slave.h>

void mark(int *marks)
{
    marks[_MYID] = _MYID;
}
