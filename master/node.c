/* What a master sees of its node: the cores' LDM, its own place among the four groups, and the other masters.
 */
#include "abi/options.h"
#include "athread/sw26010/athread.h"
#include "engine/fault/fault.h"
#include "engine/host/lock.h"
#include "engine/process.h"
#include "engine/slot.h"
#include "engine/wait.h"
#include "ldm/address.h"
#include "ldm/scratchpad.h"
#include "master/spawn_state.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    CROSS_ALIGNMENT = 128,
    MEETING = 256,
};

int __cgid;
int __cgnum;

static int masters_on_node(void)
{
    int ranks_from_here = process_count() - process_rank() / this_chip->groups * this_chip->groups;
    if (process_count() > 1) {
        return ranks_from_here < this_chip->groups ? ranks_from_here : this_chip->groups;
    }
    int groups = 1;
    while (group_numbered(groups)) {
        groups++;
    }
    return groups;
}

void *swemu_ldm_window(const volatile void *variable, int core, int chip_group, int is_kept)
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
    if (core < 0 || core >= CHIP_CORES || chip_group < 0 || chip_group >= this_chip->groups) {
        fault_raise(KIND_ATHREAD_MISUSE, CALLER_SITE(), "a core is 0 to 63, and a group 0 to 3",
                    "h2ldm of core %d in group %d", core, chip_group);
    }
    /* The address may also be one that a slave has handed over, such as that of an ldm_malloc block. */
    void *window = ldm_address_on(group->cores[core], variable, is_kept);
    if (core_owning(window) != group->cores[core]) {
        fault_raise(
            KIND_ATHREAD_MISUSE, CALLER_SITE(),
            "define it __thread_local in the slave's code, and declare it extern __thread in the master's",
            "h2ldm of a variable that is not in LDM");
    }
    core_catch_up(group->cores[core]);
    if (!LOAD_RELAXED(ldm_window_is_used)) {
        STORE_RELAXED(ldm_window_is_used, true);
    }
    return window;
}

int sys_m_cgid(void)
{
    return this_group ? group_on_chip(this_group) : process_rank() % this_chip->groups;
}

int athread_task_info(void)
{
    __cgid = sys_m_cgid();
    __cgnum = masters_on_node();
    return 0;
}

/* Holds the masters that have come in its low byte, and above that the meetings so far. Ranks on one node
 * share it through a file in their job's folder. */
static atomic_uint *meeting_word(site_t site)
{
    static atomic_uint of_process;
    if (process_count() == 1) {
        return &of_process;
    }
    if (!option_text(OPTION_JOB) || environment_number("OMPI_COMM_WORLD_LOCAL_SIZE", 0) != process_count()) {
        fault_raise(KIND_UNSUPPORTED, site, "start the job with bsub on one host, or use MPI_Barrier",
                    "athread_master_sync between ranks that share no memory");
    }
    static _Thread_local atomic_uint *of_node;
    if (!of_node) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/node-%d", option_text(OPTION_JOB),
                 process_rank() / this_chip->groups);
        int file = open(path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
        if (file < 0 || ftruncate(file, sizeof *of_node) != 0 ||
            (of_node = mmap(NULL, sizeof *of_node, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) ==
                MAP_FAILED) {
            host_failure(errno, "cannot share %s between the masters of a node", path);
        }
        close(file);
    }
    return of_node;
}

void athread_master_sync(void)
{
    atomic_uint *word = meeting_word(CALLER_SITE());
    unsigned masters = (unsigned)masters_on_node();
    unsigned before = atomic_fetch_add_explicit(word, 1, memory_order_acq_rel);
    if (before % MEETING + 1 >= masters) {
        atomic_fetch_add_explicit(word, MEETING - before % MEETING - 1, memory_order_acq_rel);
    }
    while (atomic_load_explicit(word, memory_order_acquire) / MEETING == before / MEETING) {
        sleep_ns(20 * MICROSECOND);
    }
}

void *malloc_cross(size_t bytes)
{
    void *block = NULL;
    return posix_memalign(&block, CROSS_ALIGNMENT, bytes) == 0 ? block : NULL;
}
