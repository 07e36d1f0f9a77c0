#include <athread.h>
#include <mpi.h>

extern SLAVE_FUN(hasty)();
double table[64], copies[64];

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    athread_init();
    athread_spawn(hasty, 0);
    athread_join();
    MPI_Finalize();
    return 0;
}
