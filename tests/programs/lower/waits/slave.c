/* Each of these loops hangs, or lets stale data through, unless it has the right wait point. */
#include <slave.h>

extern int source[64], right[64], protected_count, bare_answer;
extern volatile int answers[64];
int is_set(volatile int *word);
void wait_elsewhere(int *word, int count);

__thread_local volatile int reply;
__thread_local int bare, data, turns, order;
__thread_local struct {
    int words[2];
} pair;

#define AWAIT(word, loop)                                                       \
    data = word = 0;                                                            \
    athread_get(PE_MODE, &source[_MYID], &data, sizeof data, &(word), 0, 0, 0); \
    loop;                                                                       \
    good += data == _MYID + 1

static int peek(int *word)
{
    return *word;
}

void for_replies(void)
{
    int good = 0, seen, i, on_stack;
    volatile unsigned long wide;
    volatile int wanted = 1;
    AWAIT(reply, while (reply != 1));
    AWAIT(reply, while (reply != wanted));
    AWAIT(wide, while (wide < 1));
    AWAIT(bare, while (bare != 1));
    AWAIT(on_stack, while (!on_stack));
    AWAIT(pair.words[_MYID % 2], while (pair.words[_MYID % 2] == 0));
    AWAIT(bare, while (!peek(&bare)));
    AWAIT(bare, while (bare != 1) turns++);
    AWAIT(bare, while (bare != 1) asm volatile("memb"));
    AWAIT(bare, while (bare != 1) asm volatile("#nop"));
    AWAIT(bare, do asm("ldw %0, 0(%1)" : "=r"(seen) : "r"(&bare)); while (seen != 1));
    AWAIT(bare, asm volatile("1: ldw %0, 0(%1)\n beq %0, 1b" : "=&r"(seen) : "r"(&bare) : "memory"));
    AWAIT(bare, wait_elsewhere(&bare, 1));
    AWAIT(reply, while (!is_set(&reply)));
    AWAIT(reply, for (seen = reply; seen != 1; seen = reply));
    AWAIT(reply, for (;;) if (reply == 1) break);
    AWAIT(reply, for (i = 0; i < 100000000 && !reply; i++));
    AWAIT(reply, while (reply != 1) for (i = 0; i < 100; i++) turns += i);
    AWAIT(reply, again : if (reply != 1) goto again);
    right[_MYID] = good;
}

static int next_ticket, now_serving, lock;
static volatile int token = 63;

void for_cores(void)
{
    int ticket, now;
    asm volatile("faaw %0, 0(%1)" : "=r"(ticket) : "r"(&next_ticket));
    do {
        asm("ldw %0, 0(%1)" : "=r"(now) : "r"(&now_serving));
    } while (now != ticket);
    protected_count++;
    atomic_inc1_w(&now_serving);
    athread_syn(ARRAY_SCOPE, 0xffff);

    while (token != _MYID) {
    }
    protected_count++;
    asm volatile("memb");
    token = _MYID - 1;
    athread_syn(ARRAY_SCOPE, 0xffff);

    while (__sync_lock_test_and_set(&lock, 1)) {
    }
    now = protected_count;
    reply = 0;
    athread_get(PE_MODE, source, &data, sizeof data, &reply, 0, 0, 0);
    while (reply != 1) {
    }
    protected_count = now + data;
    __sync_lock_release(&lock);
}

void for_master(void)
{
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (_MYID == 63) {
        bare_answer = 1;
    }
    while (!order) {
    }
    answers[_MYID] = order;
}
