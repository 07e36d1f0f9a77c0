#!/bin/bash
# Each object keeps the numbers that it was compiled with, and a program's own MPI wrappers see the machine's.
. "$SWEMU_TESTS/harness/lib.sh"
host_mpicc() {
    PATH=/usr/bin:$PATH mpicc "$@"
}

cat >main.c <<'END'
#include <mpi.h>
#include <stdio.h>
int library(void);
int main(void)
{
    int found;
    MPI_Status status;
    MPI_Init(0, 0);
    MPI_Iprobe(-1, 0, MPI_COMM_WORLD, &found, &status);
    printf("program %d %d, library %d\n", found, status.MPI_SOURCE, library());
    return MPI_Finalize();
}
END
cat >library.c <<'END'
#include <mpi.h>
int library(void)
{
    int found;
    MPI_Status status;
    MPI_Iprobe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &found, &status);
    return found && status.MPI_SOURCE == MPI_PROC_NULL ? MPI_PROC_NULL : 0;
}
END
cat >tool.c <<'END'
#include <mpi.h>
#include <stdio.h>
int INNER(int, int, MPI_Comm, int *, MPI_Status *);
int OUTER(int source, int tag, MPI_Comm comm, int *found, MPI_Status *status)
{
    printf("tool %s\n", source == MPI_PROC_NULL ? "right" : "wrong");
    return INNER(source, tag, comm, found, status);
}
END
mpicc -c main.c
host_mpicc -c -fPIC library.c
host_mpicc -shared library.o -o libshared.so
ar rc libstatic.a library.o

# links_and_prints CALLS_SEEN_BY_THE_TOOL ARGUMENT...
links_and_prints() {
    mpicc main.o -L. -Wl,-rpath,"$PWD" "${@:2}"
    run bsub -I ./a.out
    expect_status 0
    expect_stdout "program 1 -1, library -2"
    expect_lacks "$stdout" wrong
    expect_equal "$(grep -c 'tool right' "$stdout")" "$1"
}
links_and_prints 0 -lstatic

mpicc -c -DOUTER=MPI_Iprobe -DINNER=PMPI_Iprobe tool.c
links_and_prints 1 tool.o -lshared
mpicc -c -DOUTER=__wrap_MPI_Iprobe -DINNER=__real_MPI_Iprobe tool.c
links_and_prints 1 tool.o -lstatic -Wl,--wrap=MPI_Iprobe
host_mpicc -c -DOUTER=MPI_Iprobe -DINNER=PMPI_Iprobe tool.c
ar rc libtool.a tool.o
links_and_prints 2 -ltool -lshared

# An archive's member that is not needed brings no MPI along.
echo 'int main(void) { return 0; }' >serial.c
mpicc -c library.c
ar rc libours.a library.o
mpicc serial.c -L. -lours
readelf -d a.out >needed
expect_lacks needed libmpi

# The host's compiler, with the flags of pkg-config, keeps Open MPI's numbers.
read -ra flags < <(PKG_CONFIG_PATH=$SWEMU_BUILD/lib/pkgconfig pkg-config --cflags --libs swemu)
host_mpicc "${flags[@]}" -E library.c >library.i
expect_contains library.i "-2"
expect_lacks library.i swemu_mpi
host_mpicc main.o library.c "${flags[@]}"
run bsub -I ./a.out
expect_stdout "program 1 -1, library -2"

# A host library's Fortran module passes Open MPI's constants on. A program's own of the same name is left alone.
mkdir modules
cat >modules.f90 <<'END'
module passes_on
  use mpi
end module
module own
  integer, parameter :: mpi_root = -4
end module
END
PATH=/usr/bin:$PATH mpif90 -Jmodules -c modules.f90
cat >user.f90 <<'END'
use Passes_On, only: mpi_proc_null
use :: own
print '(i0, 1x, i0)', mpi_proc_null, mpi_root
end
END
mpif90 -Imodules user.f90
expect_equal "$(./a.out)" "-1 -4"

# Open MPI's header without ours would give numbers that the wrappers misread.
echo "#include \"$(host_mpicc --showme:incdirs | cut -d' ' -f1)/mpi.h\"" >direct.c
run mpicc -c direct.c
expect_failure
expect_stderr "write #include <mpi.h>"
