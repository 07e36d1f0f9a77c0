#!/bin/bash
# A full disk, a signal or a missing tool is named, and leaves nothing behind.
. "$SWEMU_TESTS/harness/lib.sh"

cp "$SWEMU_TESTS"/data/driver/pair/* .
mkdir temporary tools
export TMPDIR=$PWD/temporary
sw5cc -host -c master.c &
sw5cc -slave -MD -c slave.c
wait $!
sw5cc master.o slave.o -o program
cp program program.before
cp slave.o slave.before

expect_untouched() {
    cmp program program.before
    cmp slave.o slave.before
    expect_equal "$(find temporary . -name '*sw5cc-*')" ""
}

run sw5cc -slave -c slave.c -o /dev/full
expect_failure
expect_stderr "cannot write /dev/full: No space left on device"
run sw5cc -slave -c slave.c -o no/folder.o
expect_failure
expect_stderr "cannot write no/folder.o: No such file or directory"
TMPDIR=$PWD/absent run sw5cc master.o slave.o -o program
expect_failure
expect_stderr "cannot make a temporary folder"

# A limit on the size of files stands in for a disk that fills in the middle of a write.
sw5cc -slave -S slave.c
run prlimit --fsize=1024 sw5cc -c slave.s
expect_failure
expect_stderr "cannot write slave.o: File too large"
run prlimit --fsize=8192 sw5cc master.o slave.o -o program
expect_failure
expect_stderr "File too large"
expect_untouched

# This gcc begins its output, says which process it is, and never finishes.
cat >tools/gcc <<'END'
#!/bin/sh
touch "$TMPDIR/partial"
echo $$ >started
exec sleep 60
END
chmod +x tools/gcc
mkfifo started
for signal in INT TERM; do
    PATH=$PWD/tools:$PATH env --default-signal=INT sw5cc master.o slave.o -o program &
    read -r child <started
    kill -"$signal" $!
    run wait $!
    expect_status $((128 + $(kill -l "$signal")))
    [ ! -e "/proc/$child" ] || fail "gcc outlived the driver"
    expect_untouched
done

# Ctrl-C on a terminal, once both links of a parallel make are under way.
cat >Makefile <<'END'
all: one two ready
one two:
	sw5cc master.o slave.o -o $@
ready:
	until [ "$$(wc -l <children)" = 2 ]; do sleep 0.05; done; printf 'both %s\n' started
END
sed -i 's/>started/>>children/' tools/gcc
: >children
PATH=$PWD/tools:$PATH run on_terminal "both started" $'\x03' -- make -j3
expect_failure
while read -r child; do
    [ ! -e "/proc/$child" ] || fail "gcc outlived make"
done <children
if [ -e one ] || [ -e two ]; then
    fail "an interrupted link wrote a program"
fi
expect_untouched

commands=$(dirname "$(command -v sw5cc)")
echo end >empty.f90
run env PATH="$commands" sw5f90 -c empty.f90
expect_failure
expect_stderr "cannot run gfortran: No such file or directory; install the package gfortran"
echo '#include <mpi.h>' >uses_mpi.c
run env PATH="$commands" mpicc -c uses_mpi.c
expect_failure
expect_stderr "install libopenmpi-dev"

clang=$(sw5cc -### -c slave.c 2>&1 | awk 'NR == 1 { print $1 }')
if unshare --map-root-user --mount true 2>/dev/null; then
    run unshare --map-root-user --mount sh -c "mount -t tmpfs none '${clang%/*}' && sw5cc -c master.c"
    expect_failure
    expect_stderr "cannot run $clang: No such file or directory; install the package clang-"

    mkdir small
    for command in "sw5cc master.o slave.o -o small/program" "TMPDIR=small sw5cc master.o slave.o -o program"; do
        run unshare --map-root-user --mount sh -c "mount -t tmpfs -o size=32k none small && ! $command && ls -A small"
        expect_status 0
        expect_stderr "No space left on device"
        expect_equal "$(cat "$stdout")" ""
    done
fi
expect_untouched
