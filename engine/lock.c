#include "engine/lock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void word_sleep(atomic_uint *word, unsigned value, int64_t nanoseconds)
{
    int users_errno = errno;
    struct timespec limit = {nanoseconds / SECOND, nanoseconds % SECOND};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, nanoseconds == FOR_EVER ? NULL : &limit, NULL, 0);
    errno = users_errno;
}

void word_wake(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

void nap(int64_t nanoseconds)
{
    atomic_uint never = 0;
    word_sleep(&never, 0, nanoseconds);
}

void park(void)
{
    for (unsigned never = 0;;) {
        syscall(SYS_futex, &never, FUTEX_WAIT_PRIVATE, 0, NULL, NULL, 0);
    }
}

int64_t now_nanoseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (int64_t)time.tv_sec * SECOND + time.tv_nsec;
}
