#include "kernel.h"

void slave_kernel(struct job *job)
{
    (void)job;
}
