/* Each core fetches as many bytes as the first argument says: 32 is right, and 6 is a fault. With 16, core 9
 * hangs; with 8, core 3 aborts. */
#include <athread.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

extern SLAVE_FUN(fetch)();
double table[64 * 4], sums[64];

int main(int argc, char **argv)
{
    int bytes = atoi(argv[1]), rank, i;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (i = 0; i < 64 * 4; i++)
        table[i] = i;
    athread_init();
    athread_spawn(fetch, &bytes);
    athread_join();
    MPI_Barrier(MPI_COMM_WORLD);
    printf("rank %d finished with %g\n", rank, sums[5]);
    MPI_Finalize();
    return argc < 2;
}
