#!/bin/bash
# Under a low limit on memory or threads, a program either runs or says which limit stopped it.
. "$SWEMU_TESTS/stress/lib.sh"

build_program "$SWEMU_TESTS/data/stress/spawns"

# expect_success_or CAUSE counts the outcome.
successes=0
refusals=0
expect_success_or() {
    if [ "$status" -eq 0 ]; then
        expect_stdout "640 spawns"
        successes=$((successes + 1))
    else
        [ "$status" -lt 124 ] || fail "the program hung or crashed"
        expect_stderr "$1"
        refusals=$((refusals + 1))
    fi
}

expect_both_outcomes() {
    if [ "$successes" -eq 0 ] || [ "$refusals" -eq 0 ]; then
        fail "$successes runs succeeded and $refusals were refused, so the limits miss the threshold"
    fi
    successes=0
    refusals=0
}

for ((megabytes = 24; megabytes < 20000; megabytes += megabytes / $(size 2 20))); do
    run timeout 60 prlimit --as=$((megabytes << 20)) ./program 640
    expect_success_or memory
done
expect_both_outcomes

# The limit counts all of a user's threads, and does not bind root.
user=$UID
as_user=()
if [ "$user" -eq 0 ]; then
    user=$((60000 + $$ % 4000))
    as_user=(setpriv --reuid "$user" --regid "$user" --clear-groups)
    "${as_user[@]}" true || skip "root cannot become another user here"
fi
chmod a+rx . program
running=$(ps -L -U "$user" -o tid= | wc -l) || true
for room in $(size "8 40 64 66 67 68 300" "$(seq 8 80) 300"); do
    run timeout 60 "${as_user[@]}" prlimit --nproc=$((running + room)) ./program 640
    expect_success_or thread
done
expect_both_outcomes
