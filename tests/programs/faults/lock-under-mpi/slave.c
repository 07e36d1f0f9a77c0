#include "slave.h"

volatile int turn, is_open = 1;

void take_turns(void)
{
    while (turn < _MYID || !is_open);
    if (_MYID != 7) turn++;
}
