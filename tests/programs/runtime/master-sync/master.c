/* Six ranks are a node of four and a node of two. After the barrier, a master finds its whole node's files. */
#include <athread.h>
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, i, own = 0, found[6];
    char name[40];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    athread_init();
    athread_task_info();
    usleep(30000 * __cgid);
    sprintf(name, "arrived-%d", rank);
    fclose(fopen(name, "w"));
    athread_master_sync();
    for (i = 0; i < __cgnum; i++) {
        sprintf(name, "arrived-%d", rank - __cgid + i);
        own += access(name, F_OK) == 0;
    }
    athread_master_sync();
    sprintf(name, "arrived-%d", rank);
    remove(name);
    MPI_Gather(&own, 1, MPI_INT, found, 1, MPI_INT, 0, MPI_COMM_WORLD);
    for (i = 0; rank == 0 && i < 6; i++) printf("%d\n", found[i]);
    MPI_Finalize();
    return 0;
}
