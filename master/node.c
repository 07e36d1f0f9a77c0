/* What a master sees of its node: the cores' LDM, its own place among the four groups, and the other masters.
 */
#include "athread/athread.h"
#include "engine/fault.h"
#include "engine/lock.h"
#include "engine/slot.h"
#include "ldm/scratchpad.h"
#include "master/roster.h"

#include <pthread.h>

enum {
    CROSS_ALIGNMENT = 128
};

_Thread_local int __cgid;
_Thread_local int __cgnum;

static int group_count(void)
{
    int count = 0;
    while (group_numbered(count)) {
        count++;
    }
    return count;
}

void *swemu_ldm_window(const volatile void *variable, int core, int chip_group)
{
    struct group *group = group_numbered(0);
    if (!group) {
        fault_raise(KIND_ATHREAD_MISUSE, CALLER_SITE(), "call athread_init() first",
                    "h2ldm before athread_init");
    }
    /* A process with one group can mean no other, whichever the machine would have given it. */
    for (int number = 1; group_numbered(number); number++) {
        group = group_on_chip(group_numbered(number)) == chip_group ? group_numbered(number) : group;
    }
    if (core < 0 || core >= CHIP_CORES || chip_group < 0 || chip_group >= CHIP_GROUPS) {
        fault_raise(KIND_ATHREAD_MISUSE, CALLER_SITE(), "a core is 0 to 63, and a group 0 to 3",
                    "h2ldm of core %d in group %d", core, chip_group);
    }
    void *window = core_local(group->cores[core], variable);
    if (core_owning(window) != group->cores[core]) {
        fault_raise(
            KIND_ATHREAD_MISUSE, CALLER_SITE(),
            "define it __thread_local in the slave's code, and declare it extern __thread in the master's",
            "h2ldm of a variable that is not in LDM");
    }
    if (!PEEK(ldm_window_is_used)) {
        POKE(ldm_window_is_used, true);
    }
    return window;
}

int sys_m_cgid(void)
{
    return this_group ? group_on_chip(this_group) : process_rank() % CHIP_GROUPS;
}

int athread_task_info(void)
{
    __cgid = sys_m_cgid();
    __cgnum = group_count() > 0 ? group_count() : 1;
    return 0;
}

void athread_master_sync(void)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static int arrived;
    static atomic_uint meetings;
    if (process_count() > 1) {
        fault_raise(KIND_UNSUPPORTED, CALLER_SITE(), "use MPI_Barrier",
                    "athread_master_sync between MPI ranks: here they share no cross segment");
    }
    pthread_mutex_lock(&mutex);
    unsigned meeting = PEEK(meetings);
    if (++arrived >= group_count()) {
        arrived = 0;
        atomic_store_explicit(&meetings, meeting + 1, memory_order_release);
        word_wake(&meetings);
    }
    pthread_mutex_unlock(&mutex);
    while (atomic_load_explicit(&meetings, memory_order_acquire) == meeting) {
        word_sleep(&meetings, meeting, FOR_EVER);
    }
}

void *malloc_cross(size_t bytes)
{
    void *block = NULL;
    return posix_memalign(&block, CROSS_ALIGNMENT, bytes) == 0 ? block : NULL;
}
