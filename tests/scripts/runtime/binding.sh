#!/bin/bash
# A rank that its launcher has bound keeps its CPUs; ranks that are not bound share theirs. Open MPI 5 does not say
# which is the case, so the only variables set here are those that both versions have.
. "$SWEMU_TESTS/harness/lib.sh"

cat >master.c <<'END'
#include <athread.h>
#include <unistd.h>
int main(void) { char line[99]; athread_init(); sprintf(line, "cat /proc/%d/task/*/comm", getpid()); return system(line); }
END
# Stands in for the kernel of a host on which the launcher may use LAUNCHERS CPUs, and the rank OWN.
cat >host.c <<'END'
#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int sched_getaffinity(pid_t id, size_t bytes, cpu_set_t *set)
{
    CPU_ZERO_S(bytes, set);
    for (int cpu = 0; cpu < (id == 0 || id == getpid() ? atoi(getenv("OWN")) : atoi(getenv("LAUNCHERS"))); cpu++)
        CPU_SET_S(cpu, bytes, set);
    return 0;
}
/* It has no CPU quota. */
FILE *fopen(const char *path, const char *mode)
{
    return strcmp(path, "/proc/self/cgroup") == 0 ? NULL : fopen64(path, mode);
}
END
sw5cc -host -c master.c
sw5cc -hybrid master.o -o program
gcc -shared -fPIC host.c -o host.so

# workers OWN LAUNCHERS RANKS: counts the master too.
workers() {
    OWN=$1 LAUNCHERS=$2 OMPI_COMM_WORLD_LOCAL_SIZE=$3 OMPI_COMM_WORLD_LOCAL_RANK=0 LD_PRELOAD=./host.so ./program >threads
    grep -c -x -e swemu-worker -e program threads
}
expect_equal "$(workers 2 2 2)" 1
expect_equal "$(workers 2 4 2)" 2
expect_equal "$(workers 2 4 4)" 1 # two ranks are bound to the same two CPUs
