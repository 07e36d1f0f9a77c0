#include "slave.h"

__thread_local volatile long order, answer;

void serve(void)
{
    long step;
    for (step = 1; step <= 2; step++) {
        while (order != step);
        answer = 100 * step + _MYID;
    }
}
