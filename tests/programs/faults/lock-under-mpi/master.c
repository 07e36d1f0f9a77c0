/* MPI's own threads and shared memory must not hide a deadlock on a word of main memory. */
#include <athread.h>
#include <mpi.h>

extern SLAVE_FUN(take_turns)();

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    athread_init();
    athread_spawn(take_turns, 0);
    athread_join();
    MPI_Finalize();
    return 0;
}
