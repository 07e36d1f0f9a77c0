/* A large heap on every rank. Linked with -allshare, and alone on its node, a rank may use the memory of all
 * four core groups. The argument is the heap's size in MB. */
#include "sum.h"
#include <athread.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

extern SLAVE_FUN(sum_tiles)();

int main(int argc, char **argv)
{
    long mb = argc > 1 ? atol(argv[1]) : 32;
    long count = (mb << 20) / sizeof(long), serial = 0, parallel = 0, i;
    long *values;
    struct summing job;
    int rank, agrees, all_agree;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    values = mb > 0 ? malloc(mb << 20) : NULL;
    if (!values) {
        fprintf(stderr, "rank %d cannot allocate %ld MB\n", rank, mb);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    for (i = 0; i < count; i++) {
        values[i] = (i + rank) % 1009;
        serial += values[i];
    }

    job.values = values;
    job.tiles = count / TILE;
    athread_init();
    athread_spawn(sum_tiles, &job);
    athread_join();
    athread_halt();

    for (i = 0; i < CORES; i++) {
        parallel += job.sums[i];
    }
    printf("rank %d, %ld MB: the master gets %ld, and the slaves %ld\n", rank, mb, serial, parallel);
    agrees = serial == parallel;
    MPI_Allreduce(&agrees, &all_agree, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (rank == 0) {
        puts(all_agree ? "the results agree" : "the results DIFFER");
    }
    free(values);
    MPI_Finalize();
    return !all_agree;
}
