/* C under MPI. Each rank has its slaves divide two matrices, and compares their result with its own. */
#include "shape.h"
#include <athread.h>
#include <mpi.h>
#include <stdio.h>

extern SLAVE_FUN(divide_rows)();

double mass[ROWS][COLUMNS], volume[ROWS][COLUMNS], density[ROWS][COLUMNS];

int main(int argc, char **argv)
{
    double sums[2] = {0, 0}, totals[2];
    int rank, ranks, row, i, wrong = 0, all_wrong;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (row = 0; row < ROWS; row++) {
        for (i = 0; i < COLUMNS; i++) {
            mass[row][i] = rank + row + 0.5 * i;
            volume[row][i] = 1 + i % 7;
        }
    }

    athread_init();
    athread_spawn(divide_rows, 0);
    athread_join();
    athread_halt();

    for (row = 0; row < ROWS; row++) {
        for (i = 0; i < COLUMNS; i++) {
            double serial = mass[row][i] / volume[row][i];
            wrong += density[row][i] != serial;
            sums[0] += serial;
            sums[1] += density[row][i];
        }
    }
    MPI_Reduce(sums, totals, 2, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    MPI_Allreduce(&wrong, &all_wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) {
        printf("%d ranks: the masters get %.3f, and the slaves %.3f\n", ranks, totals[0], totals[1]);
        puts(all_wrong ? "the results DIFFER" : "the results agree");
    }
    MPI_Finalize();
    return all_wrong != 0;
}
