/* A broadcast reaches a local whose address the receiver's own path gives to no one. */
#include <slave.h>

#define MEET() athread_syn(ARRAY_SCOPE, 0xffff)

struct request { void *to; int bytes; };

extern long sums[64];
void send(void *to, int bytes);
void send_request(const struct request *request);

static long in_helper(int sends)
{
    long pair[2];
    MEET();
    if (sends) {
        send(pair, sizeof pair);
    }
    MEET();
    return pair[1];
}

void kernel(void)
{
    long scalar, stored[2], sum;
    int count = 2 + _MYID / 64;
    long variable[count];
    MEET();
    if (_MYID == 11) {
        struct request request = {stored, sizeof stored};
        send(&scalar, sizeof scalar);
        send(variable, sizeof variable);
        send_request(&request);
        MEET();
        sum = scalar + stored[1] + variable[0];
        sum += in_helper(1);
    } else {
        MEET();
        sum = scalar + stored[1] + variable[0];
        sum += in_helper(0);
    }
    sums[_MYID] = sum;
}
