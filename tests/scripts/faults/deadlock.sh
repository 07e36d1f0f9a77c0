#!/bin/bash
# Waits that cannot end are reported; slow ones are not.
. "$SWEMU_TESTS/data/faults/lib.sh"

build_faulty deadlock

for SWEMU_WORKERS in 1 64 2; do
    export SWEMU_WORKERS
    expect_fault too_high deadlock "reply to be 2; it is 1" "cores 0-63" \
        "$(place_of fetch): note: a transfer of 1024 bytes"
    expect_fault early_return deadlock "at a barrier" "cores 0-59" "cores 60-63 have returned"
    expect_fault no_put deadlock "register message from the row" "cores 2-7"
    expect_no_fault slow
done
expect_fault not_cleared deadlock "to be 1; it is 6"
expect_fault wrong_word deadlock "other to be 1" "added 1 to reply"
expect_fault stuck_before_barrier deadlock "core 17" "$(place_of victims): note: cores 0-16,18-63 are waiting"
expect_fault no_get deadlock "room to put"
expect_fault flag_never_set deadlock "zero"
expect_fault to_self message-to-self "cores 2,10,18"
expect_fault short_mask barrier-mask "0xffff"
expect_fault half_mask barrier-mask "0x0f" "cores 4-7,12-15"

# A kernel that keeps issuing transfers is alive, so it takes a signal to see what it does.
./program polls_by_dma 2>report &
trap 'kill $!' EXIT
has_answered() {
    [ "$(find "/proc/$!/task" -mindepth 1 -maxdepth 1 | wc -l)" -gt 64 ] && kill -QUIT $! && grep -q "cores" report
}
eventually has_answered
expect_contains report "the state of rank 0"
expect_lacks report deadlock
