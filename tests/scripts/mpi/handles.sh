#!/bin/bash
# An MPI handle in an int is an error that says why. Other loose C stays accepted.
. "$SWEMU_TESTS/harness/lib.sh"

cat >bad.c <<'END'
#include <mpi.h>
void f(int comm, int list[], MPI_Comm good)
{
    int requests[2], copy;
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Waitall(2, (MPI_Request *)list, MPI_STATUSES_IGNORE);
    MPI_Barrier(comm);
    MPI_Barrier((MPI_Comm)comm);
    copy = good;
    f(MPI_COMM_WORLD, list, good);
}
END
run mpicc -w -c bad.c
expect_failure
expect_equal "$(sed -n 's/^bad.c:\([0-9]*\): error: .*handle cannot be kept in an int.*/\1/p' "$stderr" | xargs)" \
    "5 6 7 8 9 10 11"
expect_stderr MPI_Comm_f2c
[ ! -e bad.o ] || fail "there is an object"

for statement in 'MPI_Wait(&number, 0)' 'MPI_Barrier(number)' 'number = MPI_COMM_WORLD'; do
    printf '#include <mpi.h>\nvoid f(int number) { %s; }\n' "$statement" >bad.cpp
    run mpiCC -c bad.cpp
    expect_failure
    expect_stderr "handle cannot be kept in an int"
done

cat >good.c <<'END'
#include <mpi.h>
#include <stdio.h>
void takes(double *);
void f(int *numbers, MPI_Fint from_fortran, char *pool)
{
    long wide = MPI_COMM_WORLD;
    MPI_Request unused = -1, none = 0, *carved = (MPI_Request *)pool;
    int address = numbers, status[6];
    takes(numbers);
    takes(address);
    MPI_Barrier(wide);
    MPI_Barrier(MPI_Comm_f2c(from_fortran));
    MPI_Wait(carved, status);
    if (!none && unused != 0)
        printf("%d %d\n", (int)none, unused);
}
END
mpicc -w -c good.c

# A communicator that serves as a number is the same on every rank, so this split keeps their order.
cat >key.c <<'END'
#include <mpi.h>
int main(void)
{
    MPI_Comm world = MPI_COMM_WORLD, split;
    int before, after;
    MPI_Init(0, 0);
    MPI_Comm_split(world, MPI_COMM_WORLD, world, &split);
    MPI_Comm_rank(world, &before);
    MPI_Comm_rank(split, &after);
    MPI_Finalize();
    return before != after;
}
END
mpicc key.c
bsub -I -n 3 ./a.out
