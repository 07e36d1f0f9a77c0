// A C++ master. The athread header and the slave's function need C linkage, and the spawn names the function
// in full, with its slave_ prefix.
#include <iostream>
#include <mpi.h>
#include <vector>

extern "C" {
#include "smooth.h"
#include <athread.h>
void slave_smooth(const smoothing *);
}

int main(int argc, char **argv)
{
    const int count = 50000;
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    std::vector<double> signal(count + 2), serial(count), parallel(count);
    for (int i = 0; i < count + 2; i++) {
        signal[i] = (i + rank) * 37 % 101;
    }
    for (int i = 0; i < count; i++) {
        serial[i] = (signal[i] + signal[i + 1] + signal[i + 2]) / 3;
    }

    smoothing job = {&signal[0], &parallel[0], count};
    athread_init();
    __real_athread_spawn((void *)slave_smooth, &job);
    athread_join();
    athread_halt();

    int agrees = parallel == serial, all_agree;
    MPI_Allreduce(&agrees, &all_agree, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (rank == 0) {
        std::cout << (all_agree ? "the results agree" : "the results DIFFER") << std::endl;
    }
    MPI_Finalize();
    return !all_agree;
}
