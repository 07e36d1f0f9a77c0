#include <slave.h>

extern int values[2];

void first()
{
    if (_MYID == 0)
        values[0] = 7;
}

void second()
{
    if (_MYID == 0)
        values[1] = 3;
}
