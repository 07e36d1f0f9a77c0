#!/bin/bash
# GCC and gfortran too find a system header by its path on the machine.
. "$SWEMU_TESTS/harness/lib.sh"

mkdir src
echo '#define ANSWER 42' >src/own.h
cat >src/nested.c <<'END'
#include "/usr/sw-mpp/swcc/include/stdio.h"
#include "own.h"
int main(void) { int answer(void) { return ANSWER; } printf("%d %s\n", answer(), __FILE__); return 0; }
END
cat >src/ranks.F90 <<'END'
#include "own.h"
#include "/usr/sw-mpp/mpi2/include/mpif.h"
print '(i0,1x,i0)', ANSWER, MPI_PROC_NULL
end
END
sw5cc -MD -c src/nested.c
expect_contains nested.d " src/nested.c"
sw5cc nested.o -o program
expect_equal "$(./program)" "42 src/nested.c"
mpif90 src/ranks.F90 -o program
expect_equal "$(./program)" "42 -1"
