#!/bin/bash
# The master's own misuse is reported at the master's line.
. "$SWEMU_TESTS/data/faults/lib.sh"

build_faulty master
file=master.c

expect_fault no_init athread-misuse "athread_spawn before athread_init"
expect_fault no_spawn athread-misuse "athread_join with nothing running"
expect_fault two_joins athread-misuse "athread_join with nothing running"
expect_fault no_join athread-misuse "$(place_of first_spawn): note: that spawn is here"
expect_fault early_halt athread-misuse "athread_halt before the last spawn has been joined"
expect_fault after_halt athread-misuse "after athread_halt"
expect_fault too_many athread-misuse "64 usable cores"
expect_fault waits_in_vain deadlock "done" "cores 0-63 have returned"
