#include <athread.h>
#include <mpi.h>
#include <stdio.h>

extern SLAVE_FUN(report)();
int present[64];

/* An old-style main, which returns nothing. */
main(int argc, char **argv)
{
    int rank, ranks, cores = 0, all, i;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc > 1 && rank == 1)
        MPI_Abort(MPI_COMM_WORLD, 6);
    athread_init();
    athread_spawn(report, 0);
    athread_join();
    for (i = 0; i < 64; i++)
        cores += present[i];
    MPI_Allreduce(&cores, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    if (rank == 0)
        printf("%d ranks, %d cores\n", ranks, all);
}
