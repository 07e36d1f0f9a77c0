#!/bin/bash
# Lowered code gives what gfortran's does, and the two can call each other.
. "$SWEMU_TESTS/data/fortran/lib.sh"

cp "$SWEMU_TESTS"/data/fortran/features/* .
mpif90 -host -c state.f90 master.f90
for source in tools.f90 slave.F90 old_style.f; do
    SWEMU_FLANG=none sw5f90 -slave -w -c $source -o "gnu_${source%.*}.o"
    lowers $source
done

mpif90 master.o state.o gnu_tools.o gnu_slave.o gnu_old_style.o -o program
./program >expected
expect_contains expected "formats  7  2.50"
for objects in "gnu_tools.o slave.o" "tools.o gnu_slave.o" "tools.o slave.o"; do
    # shellcheck disable=SC2086
    mpif90 master.o state.o $objects old_style.o -o program
    ./program | diff expected -
done
swemu check --werror ./program | diff expected -
