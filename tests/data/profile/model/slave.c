#include <simd.h>
#include <slave.h>

extern double data[64][1024];
extern volatile long raised, tickets, released;
extern long cycles[64];

__thread_local double row[1024] __attribute__((aligned(32))), seed = 1.5, sink;
__thread_local volatile int reply;
__thread_local int times = 1000;

#define TIMED(name, work) void name(void) { long start = RTC(); work; start = RTC() - start; if (_MYID % 63 == 0) cycles[_MYID] = start; }
#define REPEAT(work) { int i; for (i = 0; i < times; i++) { work; } }
#define START_GET (reply = 0, athread_get(PE_MODE, data[_MYID], row, sizeof row, &reply, 0, 0, 0))
#define WAIT while (reply != 1) {}
#define CHAIN { double x = seed; REPEAT(x = x * x + 0.25) sink = x; }

TIMED(chain, CHAIN)
TIMED(independent, REPEAT(row[i] = row[i] * seed + 0.25))
TIMED(divide, REPEAT(row[i] = seed / row[i]))
TIMED(lone_load, if (_MYID == 0) REPEAT(sink += data[0][i]))
TIMED(barrier, if (_MYID == 5) CHAIN athread_syn(ARRAY_SCOPE, 0xffff))
TIMED(ticket, atomic_inc1_l(&tickets))
TIMED(lone_get, if (_MYID == 0) { START_GET; WAIT })
TIMED(hidden_get, if (_MYID == 0) { START_GET; CHAIN WAIT })
TIMED(crowded_get, START_GET; WAIT)
TIMED(flag, if (_MYID == 63) { CHAIN raised = 1; } while (!raised) {})

static void volley(void)
{
    intv8 ball = 0;
    if (_MYID == 0) {
        REPEAT(simd_putr(ball, 1); ball = simd_getr(ball))
    } else if (_MYID == 1) {
        REPEAT(ball = simd_getr(ball); simd_putr(ball, 0))
    }
}
TIMED(ping_pong, volley())

void issue_both(long times), issue_one(long times), await_operand(long times);
TIMED(dual_issue, issue_both(times))
TIMED(single_issue, issue_one(times))
TIMED(late_operand, await_operand(times))

void count(void)
{
    doublev4 *vectors = (doublev4 *)row;
    int i;
    reply = 0;
    athread_get(PE_MODE, data[_MYID], row, 1024, &reply, 0, 128, 64);
    WAIT
    for (i = 0; i < 10; i++) {
        vectors[i] = vectors[i] * vectors[i] + vectors[i + 10]; /* 80 flops */
    }
    for (i = 0; i < times; i++) {
        row[i] += seed; /* 1000 flops */
    }
    data[_MYID][0] = data[_MYID][1]; /* direct */
    cycles[_MYID] = 0;
}

void anywhere(void *place)
{
    if (_MYID == 0) {
        reply = 0;
        athread_put(PE_MODE, row, place, 1024, &reply, 0, 0);
        WAIT
    }
}

/* It takes far longer on the machine than on the host. */
void resident(void)
{
    if (_MYID == 0) {
        long sum = 0;
        int round;
        for (round = 0; round < 10000; round++) {
            REPEAT(sum += ((long *)data)[i + round])
        }
        sink = sum;
        raised = 2;
    }
    while (!released) {
    }
}
