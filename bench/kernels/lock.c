/* Each round, every core takes one ticket lock and adds to the total that it guards. */
#include "kernel.h"

static int tickets;
static volatile int serving;

void slave_kernel(struct job *job)
{
    long rounds = job->rounds;
    double *total = job->c;
    for (long round = 0; round < rounds; round++) {
        int ticket = atomic_inc1_w(&tickets);
        while (serving != ticket) {
        }
        *total += 1;
        __asm__ volatile("" ::: "memory");
        serving = ticket + 1;
    }
}
