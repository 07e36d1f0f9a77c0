#!/bin/bash
# swemu doctor on a whole machine, and on one that lacks things.
. "$SWEMU_TESTS/harness/lib.sh"

run swemu doctor
expect_status 0
expect_stdout "swemu is ready"
expect_lacks "$stdout" MISSING

# without COMMAND...: runs the doctor with a PATH that lacks them. The Sunway mpicc must not pass for the host's.
without() {
    rm -rf tools
    mkdir tools
    for tool in gcc g++ gfortran gdb make mpirun mpicc; do
        [[ " $* " == *" $tool "* ]] || ln -s "$(PATH=/usr/bin:$PATH command -v $tool)" tools/
    done
    run env PATH="$SWEMU_BUILD/lib/swemu/bin:$PWD/tools" "$SWEMU_BUILD/bin/swemu" doctor
}
without gfortran
expect_status 0
expect_stdout "sudo apt-get install gfortran"
without mpirun mpicc gdb
expect_status 1
expect_stdout "sudo apt-get install libopenmpi-dev openmpi-bin gdb"
expect_stdout "swemu is not ready"
