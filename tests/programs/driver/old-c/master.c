/* What an old GCC front end takes and clang does not, on both sides. */
#include <athread.h>
#include <mpi.h>

extern SLAVE_FUN(count)();
int total;

int main(int argc, char **argv)
{
    MPI_Aint extent;
    MPI_Init(&argc, &argv);
    MPI_Type_extent(MPI_DOUBLE, &extent);
    athread_init();
    athread_spawn(count, 0);
    athread_join();
    printf("%d %ld\n", total, (long)extent);
    MPI_Finalize();
    return 0;
}
