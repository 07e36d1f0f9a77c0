#!/bin/bash
# A C++ master receives into a vector that a running kernel reads. Findings name its lines, not the library's.
. "$SWEMU_TESTS/harness/lib.sh"

cat >master.cpp <<'END'
#include <mpi.h>
#include <vector>
extern "C" {
#include <athread.h>
void slave_copy(double *);
}
int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    std::vector<double> halo(128), next(64);
    athread_init();
    athread_spawn(copy, &halo[0]);
    int peer = argc > 1 ? MPI_PROC_NULL : 0;
    MPI_Sendrecv(&next[0], 64, MPI_DOUBLE, peer, 0, &halo[0], 64, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, 0);
    athread_join();
    MPI_Finalize();
}
END
cat >slave.c <<'END'
#include <slave.h>
void copy(double *halo) { halo[64 + _MYID] = halo[_MYID]; }
END
sw5CC -host -c master.cpp
sw5cc -slave -c slave.c
mpiCC master.o slave.o -o program

run swemu check bsub -I -b -n 1 ./program
expect_status 1
expect_stderr "master.cpp:14: error: the master's write to the block allocated at master.cpp:10 races"

run swemu check bsub -I -b -n 1 ./program at-the-edge
expect_status 0
