#!/bin/bash
# A wait that cannot end is reported whatever it looks like, and slow work is not.
. "$SWEMU_TESTS/data/faults/lib.sh"

SWEMU_FLANG=none build_faulty waits # its Fortran stands for code without wait points

for kernel in counts_in_ldm counts_in_array counts_in_volatile; do
    expect_fault $kernel deadlock "reply to be 2; it is 0"
done
for kernel in counts_in_memory asks_other_file naps; do
    expect_fault $kernel deadlock "cores 0-3"
done
for way in tries tries_and_sleeps sleeps; do
    run ./program on_flag $way
    expect_status 1
    expect_stderr "$(place_of on_flag): error: waiting for ever"
    expect_stderr "$(file=master.c place_of $way): note: the master is waiting"
done
run swemu check ./program counts_in_ldm tries
expect_stderr "$(place_of counts_in_ldm): error: waiting for ever"

# Each of these looks like one of the above, but ends.
for words in "counts_in_memory watches_count" counts_to_limit counts_elsewhere "on_flag awaits_alarm"; do
    # shellcheck disable=SC2086
    run ./program $words
    expect_status 0
done

# The rest run side by side, with one second standing for ten.
export SWEMU_PATIENCE=1 SWEMU_WORKERS=1
polling=(polls_by_dma polls_in_other_file backs_off tries_lock keeps_verdict takes_each_flag)
stuck=("${polling[@]}" in_fortran)
declare -A ids
trap 'kill "${ids[@]}" 2>/dev/null || true' EXIT
for kernel in "${stuck[@]}" sums_in_fortran; do
    ./program "$kernel" 2>"$kernel.log" &
    ids[$kernel]=$!
done
for kernel in "${stuck[@]}"; do
    eventually grep -q "no progress for 1 second" "$kernel.log"
done
for kernel in "${polling[@]}"; do
    expect_contains "$kernel.log" "$(place_of "$kernel"): note: cores 0-3 are waiting in a loop that polls"
done
expect_contains in_fortran.log "slave_fortran.f90:4: note: cores 0-3 are running this line"

slow=()
for words in searches refetches sleeps_once "on_flag computes" "polls_by_dma computes" \
    "follows_count counts_and_tries"; do
    # shellcheck disable=SC2086
    ./program $words >/dev/null 2>>slow.log &
    slow+=($!)
done
for id in "${slow[@]}"; do
    wait "$id"
done
expect_equal "$(cat slow.log sums_in_fortran.log)" ""
for kernel in "${stuck[@]}"; do
    expect_equal "$(grep -c "no progress" "$kernel.log")" 1
    kill "${ids[$kernel]}" # which fails unless it has run on
done
