/* A comment names the case whose finding is on that line. */
#include <simd.h>
#include <slave.h>

extern long sums[64], surplus, is_hasty;
static volatile int wants[4], numbers[4], turn;
static volatile double payload;

void add(long *totals)
{
    totals[_MYID] += 2; // threads
}

void peterson(void)
{
    int me = _MYID;
    for (int i = 0; me < 2 && i < 20; i++) {
        wants[me] = 1;
        turn = !me;
        while (wants[!me] && turn != me);
        sums[0]++;
        wants[me] = 0;
    }
}

void bakery(void)
{
    int me = _MYID;
    for (int i = 0; me < 4 && i < 10; i++) {
        int highest = 0;
        wants[me] = 1;
        for (int other = 0; other < 4; other++) {
            int number = numbers[other];
            highest = number > highest ? number : highest;
        }
        numbers[me] = highest + 1;
        wants[me] = 0;
        updt_addw(1, &sums[me + 1]); /* the others get a turn */
        for (int other = 0; other < 4; other++) {
            while (wants[other]);
            while (numbers[other] && numbers[other] * 4 + other < (highest + 1) * 4 + me);
        }
        sums[0]++;
        numbers[me] = 0;
    }
}

void late_flag(void)
{
    if (_MYID == 0) {
        turn = 1;
        payload = 9;
    } else if (_MYID == 1) {
        while (!turn);
        sums[0] = payload + 1; // late-flag
    }
}

void last_store(void)
{
    turn = _MYID; // last-store
}

void tickets(long count)
{
    static long next;
    static int items[64][1000];
    for (long ticket; (ticket = atomic_inc1_l(&next)) < count;) {
        items[_MYID][ticket % 1000] = 1;
    }
}

/* More tasks than the history has room for, if each had a state of its own. */
void distinct_tasks(void)
{
    static long next;
    static int items[3000000];
    for (long ticket; (ticket = __sync_fetch_and_add(&next, 1)) < 3000000;) {
        items[ticket] = 1;
    }
}

/* Far more messages than travel one by one. The last one hands over a sum. */
void stream(void)
{
    doublev4 value = 1;
    for (int i = 0; _MYID == 0 && i < 10000 + surplus; i++) {
        if (i == 9999 && !is_hasty) {
            sums[0] = 39;
        }
        simd_putr(value, 1); // surplus
    }
    if (_MYID == 0 && is_hasty) {
        sums[0] = 39;
    }
    for (int i = 0; _MYID == 1 && i < 10000; i++) {
        value = simd_getr(value);
    }
    if (_MYID == 1) {
        sums[0] += 1; // hasty
    }
}

/* As many messages, but each is answered, so no queue grows. */
void ping_pong(void)
{
    doublev4 value = 1;
    for (int i = 0; _MYID < 2 && i < 10000; i++) {
        simd_putr(value, !_MYID);
        value = simd_getr(value);
    }
}
