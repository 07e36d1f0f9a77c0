#include <crts.h>
#include <unistd.h>

extern long cells[384], locked, counts[384], from_master;
extern volatile int flag;

void rotate(void *unused)
{
    int me = _MYID;
    cells[me] = CRTS_cgn * 64 + CRTS_tid;
    for (int round = 0; round < 3; round++) {
        athread_ssync_node();
        long next = cells[(me + 65) % 384];
        CRTS_ssync_node();
        cells[me] = next;
    }
    CRTS_smutex_lock_node();
    locked++;
    CRTS_smutex_unlock_node();
    CRTS_ssync_master_array_share();
    CRTS_ssync_master_array_share();
    cells[me] += from_master;
}

void count(long amount)
{
    counts[_MYID] += amount;
}

/* One core keeps all the others waiting, at a barrier and on a flag, and that is no deadlock. */
void linger(long microseconds)
{
    if (_MYID == 200) {
        usleep(microseconds);
        flag = 1;
    }
    while (CRTS_cgn == 1 && !flag) { /* not for order: this wait is the test */
    }
    CRTS_ssync_node(); /* not for order: so is this one */
}
