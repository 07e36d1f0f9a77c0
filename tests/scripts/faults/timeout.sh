#!/bin/bash
# --timeout names the line that each core is running, and the master's.
. "$SWEMU_TESTS/data/faults/lib.sh"

build_faulty waits

for workers in 1 64; do
    run swemu run --timeout 1 --workers $workers ./program adds
    expect_status 1
    expect_stderr "$(place_of adds): note: core 0 is running this line"
    expect_stderr "$(place_of subtracts): note: cores 1-3 are running this line"
done
run swemu run --timeout 1 ./program works_and_polls computes_for_ever
expect_stderr "$(place_of works_and_polls): note: cores 0-3 are running this line"
expect_stderr "$(file=master.c place_of computes_for_ever): note: the master is running this line"
