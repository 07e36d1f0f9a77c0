/* A comment names the case whose finding is on that line. */
#include <slave.h>

extern long sums[64], taken[4];
extern volatile int go[64];

void take_tasks(long master)
{
    static long next;
    while (__sync_fetch_and_add(&next, 1) < 1000000) {
        __sync_fetch_and_add(&taken[master], 1);
    }
}

void store(long master)
{
    sums[_MYID] = master; // store
}

void meet(long master)
{
    static volatile int is_here[4];
    if (_MYID == 0) {
        is_here[master] = 1;
        while (!(is_here[0] && is_here[1] && is_here[2] && is_here[3]));
        taken[master] = 1;
    }
}

void read_argument(long *argument)
{
    sums[_MYID] = *argument; // local
}

/* The report names the first two cores to get past their flags. */
void await_flags(void)
{
    while (!go[_MYID]);
    sums[0] = _MYID + 1; // flags
}

void send_signal(void)
{
    if (_MYID == 0) {
        athread_sigsend(0, 20, (union sigval){0});
    }
}

/* With --dma late the flag stays in flight while its core is blocked. The others count their turns. */
void put_and_block(void)
{
    static volatile int flag;
    volatile int reply = 0;
    int one = 1;
    if (_MYID == 0) {
        athread_put(PE_MODE, &one, (void *)&flag, sizeof one, &reply, 0, 0);
    }
    while (_MYID != 0 && !flag) {
        sums[_MYID]++;
    }
    athread_syn(ARRAY_SCOPE, 0xffff);
    while (_MYID == 0 && reply != 1);
}
