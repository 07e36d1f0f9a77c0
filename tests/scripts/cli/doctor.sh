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

without gfortran
printf '#!/bin/sh\necho 9.5.0\n' >tools/gfortran
chmod +x tools/gfortran
run env PATH="$PWD/tools" "$SWEMU_BUILD/bin/swemu" doctor
expect_status 1
expect_stdout "9.5.0: swemu needs gfortran 10 or later"

# CMake refuses it too, and likewise an old GLib.
run cmake -S "$SWEMU_SOURCE" -B configured -DGFORTRAN="$PWD/tools/gfortran"
expect_failure
expect_stderr "swemu needs gfortran 10 or later"
printf 'Name: GLib\nDescription: an old one\nVersion: 2.56.4\n' >glib-2.0.pc
run env PKG_CONFIG_PATH="$PWD" cmake -S "$SWEMU_SOURCE" -B configured -U '*GLIB*'
expect_failure
expect_stderr "swemu needs GLib 2.70 or later, and this is 2.56.4"
