#!/bin/bash
# A slave may call slave code and the C library through a pointer, but not the master's code. The master's crash
# has its line before athread_init too.
. "$SWEMU_TESTS/data/faults/lib.sh"

build_faulty sides

expect_fault hidden crash "a slave calls hidden, which is master code"
expect_fault visible crash "a slave calls visible, which is master code"
for pair in slave:8 library:4 own:12; do
    expect_no_fault "${pair%:*}"
    expect_stdout "joined ${pair#*:}"
done

file=master.c
expect_fault spawns_master crash "the kernel is visible, which is master code"
expect_fault early_crash crash "segmentation fault at address 0"
run ./program handles_crash
expect_status 7
