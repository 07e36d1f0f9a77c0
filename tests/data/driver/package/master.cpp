#include <iostream>
#include <mpi.h>
extern "C" {
#include <athread.h>
void slave_scale(int *);
int side(void);
}

int main(int argc, char **argv)
{
    int result = 0, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    athread_init();
    __real_athread_spawn((void *)slave_scale, &result);
    athread_join();
    std::cout << "result " << result << " side " << side() << " ranks " << ranks << " mode " << getenv("SWEMU_MODE");
    for (int i = 1; i < argc; i++)
        std::cout << " [" << argv[i] << "]";
    std::cout << std::endl;
    MPI_Finalize();
}
