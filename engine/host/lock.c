#include "engine/host/lock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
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

void sleep_ns(int64_t nanoseconds)
{
    atomic_uint never = 0;
    word_sleep(&never, 0, nanoseconds);
}

/* Makes every thread's earlier stores visible, as if each had run a fence. */
static void fence_all_threads(void)
{
    if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) != 0 ||
        syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0) {
        sleep_ns(
            MILLISECOND); /* some sandboxes forbid the call; no processor holds a store back for this long */
    }
}

bool biased_lock_visit(struct biased_lock *lock)
{
    atomic_store_explicit(&lock->has_visitor, true, memory_order_seq_cst);
    fence_all_threads();
    if (atomic_load_explicit(&lock->has_owner, memory_order_acquire)) {
        biased_lock_leave(lock);
        return false;
    }
    return true;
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
