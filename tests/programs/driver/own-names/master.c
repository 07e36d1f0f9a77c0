/* On the machine a program is linked statically, so these names take nothing from MPI or from athread. */
#include <mpi.h>

int printf(const char *, ...);
double send[4], recv[4], poll, socket;
extern void slave_ask();

void swlu_debug_init()
{
    printf("my own swlu_debug_init\n");
}

int main(int argc, char **argv)
{
    int rank, answer = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    athread_init();
    __real_athread_spawn(slave_ask, &answer);
    athread_join();
    send[0] = answer;
    MPI_Allreduce(send, recv, 4, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) {
        swlu_debug_init();
        printf("%g\n", recv[0]);
    }
    MPI_Finalize();
    return 0;
}
