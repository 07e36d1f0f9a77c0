#!/bin/bash
# Code that cannot be observed is named, and causes no error.
. "$SWEMU_TESTS/harness/lib.sh"

include=$SWEMU_BUILD/lib/swemu/include
cat >master.c <<'END'
#include <athread.h>
double a[64][8];
void slave_kernel(void), slave_fortran_(void);
int main(int argc, char **argv)
{
    athread_init();
    __real_athread_spawn(argc > 1 ? slave_fortran_ : slave_kernel, 0);
    athread_join();
    printf("%g\n", a[63][7]);
    return 0;
}
END
cat >slave.c <<'END'
#include <slave.h>
extern double a[64][8];
void fill(double *tile);
void kernel(void)
{
    double tile[8];
    volatile int reply = 0;
    fill(tile);
    tile[7] += 1;
    athread_put(PE_MODE, tile, a[_MYID], sizeof tile, &reply, 0, 0);
    while (reply != 1);
}
END
echo 'void slave_fill(double *tile) { for (int i = 0; i < 8; i++) tile[i] = i; }' >helper.c
printf 'subroutine fortran\nend subroutine\n' >fortran.f90
sw5cc -host -c master.c
sw5cc -slave -c slave.c
SWEMU_FLANG=none sw5f90 -slave -c fortran.f90
gcc -g -c helper.c
sw5cc -hybrid master.o slave.o fortran.o helper.o -o program

run swemu check ./program
expect_status 0
expect_stdout 8
expect_stderr "slave.c:8: warning: fill is unchecked"
expect_stderr "0 errors, 1 warning;"

run swemu check --werror ./program fortran
expect_status 1
expect_stderr "master.c:7: error: fortran_ is unchecked"

sed -i s/slave_// helper.c
sw5cc -slave -std=gnu99 -c helper.c
sw5cc -hybrid master.o slave.o fortran.o helper.o -o program
run swemu check --werror ./program
expect_status 0

strip program
run swemu check ./program
expect_stderr "has no symbols"

gcc -g -I "$include" -c master.c
sw5cc -hybrid master.o slave.o fortran.o helper.o -o program
run swemu check ./program
expect_status 0
expect_stderr "master.c:7: warning: the master's main is unchecked"
