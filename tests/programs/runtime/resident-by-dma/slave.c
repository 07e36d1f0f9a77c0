#include "slave.h"

extern volatile long order, answer;
extern long squares[64];

static void move(int is_get, volatile long *memory, long *local)
{
    volatile int reply = 0;
    if (is_get) athread_get(PE_MODE, memory, local, 8, &reply, 0, 0, 0);
    else athread_put(PE_MODE, local, memory, 8, &reply, 0, 0);
    while (reply != 1);
}

void serve(void)
{
    long step = 0, last, square;
    for (;;) {
        for (last = step; _MYID == 0 && step == last;) move(1, &order, &step);
        if (_MYID == 0) asm volatile("putc %0, 8" : : "r"(step));
        else if (_COL == 0) asm volatile("getc %0" : "=r"(step));
        if (_COL == 0) asm volatile("putr %0, 8" : : "r"(step));
        else asm volatile("getr %0" : "=r"(step));
        if (step < 0) return;
        square = step * step;
        move(0, &squares[_MYID], &square);
        athread_syn(ARRAY_SCOPE, 0xffff);
        if (_MYID == 0) move(0, &answer, &step);
    }
}
