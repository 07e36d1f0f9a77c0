#include <slave.h>

#include "model.h"

extern int failures[64];

void kernel(void)
{
    failures[_MYID] = count_failures(_MYID + 1, 16);
}
