/* Rank 0's slaves wait for its master, which waits for a slow rank 1. That is no deadlock. */
#include <athread.h>
#include <mpi.h>
#include <unistd.h>

extern SLAVE_FUN(wait_for_master)();
volatile int go;
int sum;

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    athread_init();
    athread_spawn(wait_for_master, 0);
    if (rank == 1) usleep(600000);
    MPI_Barrier(MPI_COMM_WORLD);
    go = 2;
    athread_join();
    if (rank == 0) printf("%d\n", sum);
    MPI_Finalize();
    return 0;
}
