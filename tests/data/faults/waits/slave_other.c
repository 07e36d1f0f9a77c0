#include <slave.h>
#include <time.h>

extern volatile int flag;
extern long flags[64];
int read_flag(volatile int *word);

__thread_local long calls, first_time;

int is_ready(void) { return read_flag(&flag); }
int is_ready_at_last(void) { return flag || ++calls > 30000000; }

int fetch_elsewhere(void)
{
    volatile int reply = 0;
    volatile long copy;
    athread_get(PE_MODE, flags, (void *)&copy, 8, &reply, 0, 0, 0);
    while (reply != 1);
    return copy;
}

int search_a_while(void)
{
    if (!first_time) first_time = time(0);
    return time(0) >= first_time + 4;
}
