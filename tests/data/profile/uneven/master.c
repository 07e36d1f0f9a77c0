/* Usage: program STEPS. Rank 1 has twice the work of rank 0, and so on. `tick` is short, and spawned often.
 */
#include <athread.h>
#include <mpi.h>

extern void SLAVE_FUN(smooth)(long steps);
extern void SLAVE_FUN(tick)(void);

double field[64][1024] __attribute__((aligned(128)));

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    athread_init();
    athread_spawn(smooth, (rank + 1) * atol(argv[1]));
    athread_join();
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < 5; i++) {
        athread_spawn(tick, 0);
        athread_join();
    }
    MPI_Finalize();
    return 0;
}
