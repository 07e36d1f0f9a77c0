#!/bin/bash
# Races between the kernels of several masters, protocols on volatile flags, and long runs.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/data/check/marked.bash"

build_program "$SWEMU_TESTS/data/check/masters" -std=gnu99

check() {
    run swemu check bsub -I -b -n 1 ./program "$@"
}

check threads
expect_finding threads error race "of core group 1"
for case in locked in-turn; do
    check "$case"
    expect_clean
done

for case in peterson bakery; do
    check "$case"
    expect_clean
    expect_stdout 40
done
check late-flag
expect_finding late-flag error race payload
check last-store
expect_finding last-store error race turn

check stream
expect_stdout 40
expect_stderr "incomplete (the checker let register messages overfill a queue, so it may have missed a deadlock): 0 errors"
check ping-pong
expect_clean
check hasty
expect_finding hasty error race sums
check surplus
expect_finding surplus error message-unread "ends with 1 in its row queue"

check tasks
expect_clean
check tickets 1000000
few=$(cat "$stdout")
check tickets 3000000
expect_clean
(($(cat "$stdout") < few + 20)) || fail "three times the tickets took $(cat "$stdout") MB, against $few"
