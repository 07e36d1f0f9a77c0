#include "offset.h"
#include <slave.h>

int side(void);

void scale(int *result)
{
    if (_MYID == 5)
        *result = OFFSET + FACTOR * side();
}
