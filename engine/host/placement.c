#include "engine/host/placement.h"

#include "abi/options.h"
#include "engine/events.h"
#include "engine/group_table.h"
#include "engine/host/lock.h"
#include "engine/process.h"

#include <errno.h>
#include <hwloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* Beyond this, a worker has too few cores to pay for the synchronisation. It also keeps the default below 64,
 * which means a pthread for each core. */
enum {
    MOST_DEFAULT_WORKERS = 32
};

enum {
    STEERING_NANOSECONDS = 5 * MILLISECOND
};

/* The process's CPUs, neighbours in the host's topology next to each other. */
static int cpus[CPU_SETSIZE];
static int cpu_count;
static int usable_cpus; /* how many of them the rank can keep busy */
static int workers;
static atomic_bool crowded;

extern void __asan_init(void) __attribute__((weak));
extern void __tsan_init(void) __attribute__((weak));

static bool order_by_topology(const cpu_set_t *allowed)
{
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0) {
        return false;
    }
    hwloc_topology_set_io_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    if (hwloc_topology_load(topology) == 0) {
        for (hwloc_obj_t unit = NULL; (unit = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_PU, unit));) {
            if (unit->os_index < CPU_SETSIZE && CPU_ISSET(unit->os_index, allowed)) {
                cpus[cpu_count++] = (int)unit->os_index;
            }
        }
    }
    hwloc_topology_destroy(topology);
    return cpu_count > 0;
}

static void find_cpus(void)
{
    cpu_set_t allowed;
    if (sched_getaffinity(getpid(), sizeof allowed, &allowed) != 0) {
        cpus[cpu_count++] = 0;
        return;
    }
    /* Two CPUs have only one order, and reading the topology takes milliseconds. */
    if (CPU_COUNT(&allowed) > 2 && order_by_topology(&allowed)) {
        return;
    }
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &allowed)) {
            cpus[cpu_count++] = cpu;
        }
    }
}

/* The number after `key` in a process's file in /proc, whose entries end in `separator`; -1 if there is none.
 */
static long process_field(long process, const char *name, int separator, const char *key)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", process, name);
    FILE *file = fopen(path, "re");
    long value = -1;
    char *entry = NULL;
    for (size_t room = 0; file && value < 0 && getdelim(&entry, &room, separator, file) > 0;) {
        value = strncmp(entry, key, strlen(key)) == 0 ? strtol(entry + strlen(key), NULL, 10) : -1;
    }
    free(entry);
    if (file) {
        fclose(file);
    }
    return value;
}

/* The CPUs that mpirun had to share out. Only Open MPI 4 tells a rank that it is bound, so this asks the
 * kernel. */
static int launchers_cpus(void)
{
    /* A script or a tool may stand between the two, and has the rank's variables. */
    long ancestor = getppid();
    while (ancestor > 0 && process_field(ancestor, "environ", '\0', "OMPI_COMM_WORLD_LOCAL_RANK=") >= 0) {
        ancestor = process_field(ancestor, "status", '\n', "PPid:");
    }
    cpu_set_t allowed;
    bool is_known = ancestor > 0 && sched_getaffinity((pid_t)ancestor, sizeof allowed, &allowed) == 0;
    return is_known ? CPU_COUNT(&allowed) : cpu_count;
}

/* The parts of a host's ranks differ by one at most. */
static int part_of(int total, int rank, int ranks)
{
    return (int)((rank + 1L) * total / ranks - (long)rank * total / ranks);
}

static void take_share(void)
{
    int ranks = environment_number("OMPI_COMM_WORLD_LOCAL_SIZE", 1);
    int rank = environment_number("OMPI_COMM_WORLD_LOCAL_RANK", 0);
    if (rank >= ranks) {
        rank = 0;
        ranks = 1;
    }
    int launchers = ranks > 1 ? launchers_cpus() : cpu_count;
    bool is_bound = launchers > cpu_count;
    int quota = quota_cpus("/proc/self");
    int total = MIN(is_bound ? launchers : cpu_count, quota);
    if (ranks > total) {
        /* The kernel balances this better than a fixed share would. */
        STORE_RELAXED(crowded, true);
        usable_cpus = 1;
        return;
    }
    /* A launcher that binds its ranks has chosen their CPUs, though it may give several ranks one socket. */
    if (!is_bound) {
        int first = rank * cpu_count / ranks;
        cpu_count = part_of(cpu_count, rank, ranks);
        memmove(cpus, cpus + first, (size_t)cpu_count * sizeof *cpus);
    }
    usable_cpus = MIN(cpu_count, part_of(total, rank, ranks));
}

static bool is_traced(void)
{
    return process_field(getpid(), "status", '\n', "TracerPid:") > 0;
}

/* These tools cannot follow a switch of stack and thread pointer. */
static bool needs_own_threads(void)
{
    return !host_can_switch() || __asan_init || __tsan_init || process_is_debugged() ||
           (!option_text(OPTION_WORKERS) && !listener && is_traced());
}

int placement_add_group(int group)
{
    if (group == 0) {
        find_cpus();
        take_share();
    }
    /* Group 0 may run alone, so it has a worker for each CPU. The rest of a team have as many between them.
     */
    int sharers = groups_per_rank > 1 ? groups_per_rank - 1 : this_chip->groups;
    int count = LOAD_RELAXED(crowded) ? 1 : group == 0 ? usable_cpus : (usable_cpus + sharers - 1) / sharers;
    count = MIN(count, MOST_DEFAULT_WORKERS);
    count = (int)option_number(OPTION_WORKERS, 1, CHIP_CORES, count);
    count = needs_own_threads() ? CHIP_CORES : listener ? 1 : count;
    workers += count;
    if (workers > usable_cpus) {
        STORE_RELAXED(crowded, true);
    }
    return count;
}

bool placement_is_crowded(void)
{
    return LOAD_RELAXED(crowded);
}

static cpu_set_t cpus_from(int first, int last)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    for (int i = first; i < last; i++) {
        CPU_SET(cpus[i], &set);
    }
    return set;
}

void placement_bind(int group, int queue, int queue_count)
{
    /* Run queue 0 shares its CPU with the master, which is the user's thread and stays unbound. */
    bool own_part = group == 0 && queue > 0 && !LOAD_RELAXED(crowded);
    cpu_set_t set = own_part
                        ? cpus_from(queue * cpu_count / queue_count, (queue + 1) * cpu_count / queue_count)
                        : cpus_from(0, cpu_count);
    sched_setaffinity(0, sizeof set, &set);
}

void placement_steer_master(int group, int queue_count)
{
    static int64_t next_try;
    if (group > 0 || queue_count == 1 || LOAD_RELAXED(crowded)) {
        return;
    }
    int own_cpus = cpu_count / queue_count;
    int cpu = sched_getcpu();
    for (int i = 0; i < own_cpus; i++) {
        if (cpus[i] == cpu) {
            return;
        }
    }
    int64_t now = now_nanoseconds();
    cpu_set_t before;
    if (now < next_try || sched_getaffinity(0, sizeof before, &before) != 0) {
        return;
    }
    next_try = now + STEERING_NANOSECONDS;
    cpu_set_t own = cpus_from(0, own_cpus);
    CPU_AND(&own, &own, &before);
    int users_errno = errno;
    if (sched_setaffinity(0, sizeof own, &own) == 0) {
        sched_setaffinity(0, sizeof before, &before);
    }
    errno = users_errno;
}
