#include <slave.h>

struct request { void *to; int bytes; };
static long source[2] = {5, 7};

void send(void *to, int bytes)
{
    volatile int reply = 0;
    athread_get(BCAST_MODE, source, to, bytes, &reply, 0xff, 0, 0);
    while (reply != 1);
}

void send_request(const struct request *request) { send(request->to, request->bytes); }
