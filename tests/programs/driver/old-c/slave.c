#include "twice.h"

#include <slave.h>

#define WAYS 4

extern int total;
__thread_local int index = 100, log = 1000;

void count()
{
    register int parts[WAYS];
    int i = 10000;
    if (_MYID == 0) {
#pragma unroll(WAYS)
        for (int i = 0; i < WAYS; i++)
            parts[i] = i;
#pragma unroll
        total = parts[1] + parts[3] + index + log + i + twice(six());
    }
}
