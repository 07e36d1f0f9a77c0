// The C++ bindings, which Open MPI 5 no longer has, also through a virtual call.
#include <cstdio>
#include <mpi.h>

#if OMPI_BUILD_CXX_BINDINGS
__attribute__((noinline)) int source_of(const MPI::Comm *volatile comm, int source)
{
    int got;
    MPI::Status status;
    return comm->Iprobe(source, 0, status) ? comm->Recv(&got, 1, MPI::INT, source, 0, status), status.Get_source() : 9;
}
#endif

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
#if OMPI_BUILD_CXX_BINDINGS
    std::printf("%d %d\n", MPI::PROC_NULL, source_of(&MPI::COMM_WORLD, -1));
#else
    MPI_Status status;
    MPI_Probe(-1, 0, MPI_COMM_WORLD, &status);
    std::printf("%d %d\n", MPI_PROC_NULL, status.MPI_SOURCE);
#endif
    return MPI_Finalize();
}
