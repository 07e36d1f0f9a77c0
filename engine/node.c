#include "engine/node.h"

#include "abi/options.h"
#include "engine/events.h"
#include "engine/fault/fault.h"
#include "engine/group_table.h"
#include "engine/host/lock.h"
#include "engine/master_order.h"
#include "engine/process.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MEETING = 256
};

static int ranks_of_full_node(void)
{
    return this_chip->groups / groups_per_rank;
}

int node_rank(void)
{
    return process_rank() % ranks_of_full_node();
}

int node_ranks(void)
{
    int ranks_from_here = process_count() - (process_rank() - node_rank());
    return ranks_from_here < ranks_of_full_node() ? ranks_from_here : ranks_of_full_node();
}

int node_number(void)
{
    return process_rank() / ranks_of_full_node();
}

unsigned node_own_groups(unsigned long mask, const char *call, site_t site)
{
    int first = node_rank() * groups_per_rank;
    unsigned long own = ((1UL << groups_per_rank) - 1) << first;
    if (!mask || mask & ~own) {
        fault_raise(KIND_ATHREAD_MISUSE, site, "bsub -mpecg sets how many core groups a process has",
                    "%s with the mask %#lx, but this process has the core groups %#lx", call, mask, own);
    }
    return (unsigned)(mask >> first);
}

/* The ranks share a file in their job's folder. */
static struct node_memory *map_shared(const char *call, site_t site)
{
    if (!option_text(OPTION_JOB) || environment_number("OMPI_COMM_WORLD_LOCAL_SIZE", 0) != process_count()) {
        fault_raise(KIND_UNSUPPORTED, site, "start the job with bsub on one host, or use MPI_Barrier",
                    "%s between ranks that share no memory", call);
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/node-%d", option_text(OPTION_JOB), node_number());
    int file = open(path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    struct node_memory *memory = MAP_FAILED;
    if (file >= 0 && ftruncate(file, sizeof *memory) == 0) {
        memory = mmap(NULL, sizeof *memory, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    }
    if (memory == MAP_FAILED) {
        host_failure(errno, "cannot share %s between the masters of a node", path);
    }
    close(file);
    return memory;
}

struct node_memory *node_memory(const char *call, site_t site)
{
    static struct node_memory of_process;
    static _Atomic(struct node_memory *) known;
    struct node_memory *memory = LOAD_RELAXED(known);
    if (!memory) {
        /* If two threads both map the file, they still see the same words. */
        memory = process_count() == 1 || ranks_of_full_node() == 1 ? &of_process : map_shared(call, site);
        STORE_RELAXED(known, memory);
    }
    return memory;
}

void node_meet(int masters, const char *call, site_t site)
{
    master_step_begin();
    struct node_memory *memory = node_memory(call, site);
    atomic_uint *word = &memory->meeting;
    _Atomic uint64_t *listener_word = &memory->listener_words[LOAD_RELAXED(*word) / MEETING % 2];
    RAISE(masters_meeting, listener_word, false);
    unsigned before = atomic_fetch_add_explicit(word, 1, memory_order_acq_rel);
    if (before % MEETING + 1 >= (unsigned)masters) {
        atomic_fetch_add_explicit(word, MEETING - before % MEETING - 1, memory_order_acq_rel);
    }
    while (atomic_load_explicit(word, memory_order_acquire) / MEETING == before / MEETING) {
        master_pass_turn(MASTER_IDLES);
        sleep_ns(20 * MICROSECOND);
    }
    RAISE(masters_meeting, listener_word, true);
    master_step_end();
}
