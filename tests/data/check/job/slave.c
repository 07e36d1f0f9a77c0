/* The tests name lines of this file. */
#include <slave.h>
#include <string.h>

extern double a[64][8], total;
__thread_local double tile[8];

static void read_early(void)
{
    volatile int reply = 0;
    athread_get(PE_MODE, a[_MYID], tile, sizeof tile, &reply, 0, 0, 0);
    a[_MYID][0] = tile[1] + 1;
    while (reply != 1);
}

void kernel(char *what)
{
    if (strstr(what, "error")) read_early();
    if (strstr(what, "warning")) total = 1;
    if (strstr(what, "endless") && _MYID == 5) for (;;) tile[_MYID]++;
}
