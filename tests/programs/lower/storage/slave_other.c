#include "shared.h"

#include <slave.h>

extern __thread_local long fixed[];
extern __thread long private_array[];
static __thread_local long hidden = -1;
__thread_local long weak_one __attribute__((weak)) = 3;
__thread_kernel("two") long as_large[6000];

void fill_other(void)
{
    header_array[7] = _MYID;
    hidden -= _MYID;
}

void verify_other(void)
{
    CHECK(in_header == 2 * _MYID && hidden == -1 - _MYID);
    CHECK(fixed[3] == 1000 + _MYID && weak_one == fixed[3] && private_array[19999] == _MYID);
}
