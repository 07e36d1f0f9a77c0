/* A large heap on rank 0 alone, which bsub -allmaster gives a node of its own. It deals the data out in
 * pieces of 1 MB, so the other ranks need little memory. The argument is the heap's least size in MB. */
#include "square.h"
#include <athread.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

extern SLAVE_FUN(square)();

static double piece[PIECE];

static double input(long i)
{
    return i % 1009 + 0.25;
}

int main(int argc, char **argv)
{
    long mb = argc > 1 ? atol(argv[1]) : 32, rounds, count, wrong = 0, i;
    double *all = NULL;
    int rank, ranks;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    rounds = (mb + ranks - 1) / ranks;
    count = rounds * ranks * PIECE;
    if (rank == 0) {
        all = mb > 0 ? malloc(count * sizeof(double)) : NULL;
        if (!all) {
            fprintf(stderr, "rank 0 cannot allocate %ld MB\n", mb);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
        for (i = 0; i < count; i++) {
            all[i] = input(i);
        }
    }

    athread_init();
    for (i = 0; i < rounds; i++) {
        double *pieces = rank == 0 ? all + i * ranks * PIECE : NULL;
        MPI_Scatter(pieces, PIECE, MPI_DOUBLE, piece, PIECE, MPI_DOUBLE, 0, MPI_COMM_WORLD);
        athread_spawn(square, piece);
        athread_join();
        MPI_Gather(piece, PIECE, MPI_DOUBLE, pieces, PIECE, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    }
    athread_halt();

    if (rank == 0) {
        for (i = 0; i < count; i++) {
            wrong += all[i] != input(i) * input(i);
        }
        printf("%ld MB on rank 0, squared by %d ranks\n", rounds * ranks, ranks);
        puts(wrong ? "the results DIFFER" : "the results agree");
    }
    free(all);
    MPI_Finalize();
    return wrong != 0;
}
