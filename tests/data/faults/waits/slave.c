#include <slave.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

extern volatile int flag;
extern volatile long shared_turns;
extern long flags[64];
int is_ready(void), is_ready_at_last(void), fetch_elsewhere(void), search_a_while(void);

__thread_local volatile int reply;
__thread_local long turns, seen, per_kind[4];
__thread_local double sum;
int lock = 1;

/* ---- Deadlocks that can be proved ---- */

void on_flag(void) { while (!flag); }
void counts_in_ldm(void) { while (reply != 2) turns++; }
void counts_in_array(void) { while (reply != 2) per_kind[1] += 2; }
void counts_in_memory(void) { while (!flag) shared_turns++; }
void counts_in_volatile(void) { volatile int count = 0; while (reply != 2) count++; }
void asks_other_file(void) { while (!is_ready()); }
void naps(void) { while (!flag) usleep(10); }

/* ---- Those that cannot ---- */

void polls_by_dma(void)
{
    do {
        reply = 0;
        athread_get(PE_MODE, flags, &seen, 8, &reply, 0, 0, 0);
        while (reply != 1);
    } while (!seen); /* polls_by_dma */
}

void polls_in_other_file(void) { while (!fetch_elsewhere()); }
void backs_off(void) { volatile int i; int delay = 1; while (!flag) { for (i = 0; i < delay; i++); if (delay < 999) delay *= 2; } }
void keeps_verdict(void) { int done = 0; while (!done) { turns++; if (reply == 1) done = 1; } }
void takes_each_flag(void) { int i = 0; while (i < 64) if (i < 9 || ((volatile long *)flags)[i]) i++; }
void tries_lock(void) { while (__sync_lock_test_and_set(&lock, 1)); }

/* ---- Kernels that are slow, and end ---- */

void counts_to_limit(void) { while (!flag && turns < 30000000) turns++; }
void counts_elsewhere(void) { while (!is_ready_at_last()); }
void searches(void) { while (_MYID == 0 && !search_a_while()); athread_syn(ROW_SCOPE, 0x0f); }

void refetches(void)
{
    time_t start = time(0);
    while (_MYID == 0 && time(0) < start + 4) {
        reply = 0;
        athread_get(PE_MODE, flags, &seen, 8, &reply, 0, 0, 0);
        while (reply != 1);
    }
}

/* It gets one step further each time the master's count has grown. */
void follows_count(void) { int step = 0; while (step < 30) if (shared_turns > step) step++; }

void sleeps_once(void) { if (_MYID == 0 && sleep(3) != 0) abort(); }

/* ---- Kernels that work for ever ---- */

void adds(void)
{
    volatile double step = 1;
    if (_MYID == 0)
        for (;;) sum += step; /* adds */
    for (;;) sum -= step; /* subtracts */
}

void works_and_polls(void)
{
    while (!flag) sum += turns; /* works_and_polls */
}
