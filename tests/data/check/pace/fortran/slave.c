#include <slave.h>

extern volatile struct {
    int chosen, done;
} shared_;
static int last;

/* The report names the two cores that the master has chosen by the time that they run. */
void follow_(void)
{
    if (_MYID / 2 == shared_.chosen / 2) {
        last = _MYID + 1;
    }
    if (_MYID == 63) {
        shared_.done = 1;
    }
}
