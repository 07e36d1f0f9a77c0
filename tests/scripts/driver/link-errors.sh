#!/bin/bash
# A link that cannot work says why, in terms of the two sides.
. "$SWEMU_TESTS/harness/lib.sh"

cp "$SWEMU_TESTS"/data/driver/pair/* .
sw5cc -host -c master.c
sw5cc -slave -c slave.c

fails_with() {
    local message=$1
    shift
    run sw5cc -hybrid "$@" -o program
    expect_failure
    expect_stderr "$message"
    expect_equal "$(grep -c error: "$stderr")" 1
    [ ! -e program ] || fail "a failed link wrote a program"
}

fails_with "master.c:11: error: there is no slave function 'fill'" master.o

echo 'void fill() {}' >wrong_side.c
sw5cc -host -c wrong_side.c
fails_with "wrong_side.o defines it for the master" master.o wrong_side.o

printf 'long squares[64]; void fill();\nint main() { fill(); }\n' >direct.c
fails_with "direct.c:2: error: there is no master function 'fill': slave.o defines it for the slaves" direct.c slave.o

printf 'void fill()\n{ athread_join(); }\n' >joins.c
sw5cc -slave -c joins.c
fails_with "joins.c:2: error: only the master can call 'athread_join'" master.o joins.o

echo 'void fill_() {}' >underscore.c
sw5cc -slave -c underscore.c
fails_with "underscore.o defines 'slave_fill_'" master.o underscore.o

printf 'long square = 1;\nlong peek() { return square; }\n' >plain.c
sw5cc -slave -c plain.c
run sw5cc master.o slave.o plain.o
expect_failure
expect_stderr "per-core in one file and shared in another"

run sw5cc master.o slave.o -lgptl
expect_failure
expect_stderr "GPTL is not part of swemu"

swar rc libkernel.a slave.o
fails_with "must come later on the link line" -L. -lkernel master.o

cp slave.o old.o
printf '\x06\x99' | dd of=old.o bs=1 seek=18 conv=notrunc status=none
fails_with "old.o: error: this was compiled for a real Sunway machine" master.o old.o
expect_stderr "make clean"
swar rc libold.a old.o
fails_with "libold.a(old.o): error: this was compiled for a real Sunway" master.o -L. -lold

printf '__thread_local double big[9000];\nvoid fill() { big[1] = 1; }\n' >big.c
sw5cc -slave -c big.c
fails_with big master.o big.o

cp slave.o twice.o
run sw5cc -slave master.o slave.c twice.o
expect_failure
expect_stderr "multiple definition"
expect_lacks "$stderr" "$TMPDIR"
run mpicc master.o slave.o twice.o
expect_status 0
expect_stderr "twice.o: warning: 'slave_fill' is defined in slave.o too"
expect_equal "$(./a.out)" "sum 85344"
