#!/bin/bash
# A program that is linked by the command which mpicc -show prints, and that has threads and a window.
. "$SWEMU_TESTS/harness/lib.sh"

cat >main.c <<'END'
#include <mpi.h>
#include <stdio.h>
int twice = 1;
int main(int count, char **words)
{
    int level, rank;
    long tickets = 0, one = 1, mine;
    MPI_Win window;
    MPI_Init_thread(&count, &words, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_create(&tickets, sizeof tickets, sizeof tickets, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    MPI_Fetch_and_op(&one, &mine, MPI_LONG, 0, 0, MPI_SUM, window);
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
    if (rank == 0) printf("%ld tickets\n", tickets);
    return MPI_Finalize();
}
END
echo 'int twice = 1;' >other.c
mpicc -mhost -c main.c
mpicc -mslave -c other.c
command=$(mpicc -show -mhybrid main.o other.o -o program)
expect_contains <(echo "$command") /single_static
eval "${command//single_static/multi_static}"
run bsub -I -n 2 ./program
expect_status 0
expect_stdout "2 tickets"
