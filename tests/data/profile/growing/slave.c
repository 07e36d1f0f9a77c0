#include <slave.h>

extern char data[64][4096];

__thread_local char buffer[32];
__thread_local volatile int reply;

void fetch(long bytes)
{
    long done;
    for (done = 0; done < bytes; done += sizeof buffer) {
        reply = 0;
        athread_get(PE_MODE, data[_MYID] + done % 4096, buffer, sizeof buffer, &reply, 0, 0, 0);
        while (reply != 1) { /* </script><img src=x onerror="document.title='broken'"> &amp; */
        }
    }
}
