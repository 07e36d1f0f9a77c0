#include <slave.h>

extern int present[64];

void report(void)
{
    present[athread_get_id(-1)] = 1;
}
