#!/bin/bash
# The working folder is searched last, unless the user gives it a place.
. "$SWEMU_TESTS/harness/lib.sh"

mkdir source other
echo '#define WHERE working' >where.h
echo '#define WHERE other' >other/where.h
printf '#include <where.h>\nint WHERE;\n' >source/clang.c
# A nested function sends this one to gcc.
printf '#include <where.h>\nint WHERE;\nint f(void) { int g(void) { return 1; } return g(); }\n' >source/gcc.c

# expect_from FOLDER FLAG...
expect_from() {
    for name in clang gcc; do
        run sw5cc -host "${@:2}" -c "source/$name.c" -o object.o
        expect_status 0
        expect_equal "$(nm object.o | grep -owE 'working|other')" "$1"
    done
}

expect_from working
expect_from other -Iother
expect_from other -Iother -I.
expect_from working -I. -Iother
expect_from working -I "$PWD/source/.." -isystem other
expect_from working -Wp,-I.,-Iother
CPATH=:other expect_from working

# Ours adds to the system's cblas.h, which is skipped if the program has read a copy of its own.
printf '#define CBLAS_H\nenum CBLAS_ORDER { ROWS };\nenum CBLAS_TRANSPOSE { PLAIN };\n#include <cblas.h>\n' >blas.c
run sw5cc -host -c blas.c
expect_status 0
