#!/bin/bash
# The findings do not depend on how fast a master is, or which of several is the fastest.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/data/check/marked.bash"

build_program "$SWEMU_TESTS/data/check/pace" -std=gnu99

# expect_same CASE PAUSES...: each list of pauses gives the same output and report, of a complete check.
expect_same() {
    local name=$1 pauses
    shift
    rm -f first
    for pauses; do
        # shellcheck disable=SC2086
        run swemu check ./program "$name" $pauses
        [ -e first ] || cat "$stdout" "$stderr" >first
        expect_equal "$(cat "$stdout" "$stderr")" "$(cat first)"
    done
    grep -qE '^swemu check: [0-9]+ error' "$stderr" || fail "the check of $name is incomplete"
}

expect_same local 0 600
expect_finding local error dead-local argument
expect_same beside 0 600
expect_finding beside error master-race sums
expect_same flags 0 10
expect_finding flags error race sums
SWEMU_DMA=late SWEMU_LDM_STACK=1 expect_same late 0 150
expect_clean
[ "$(cat "$stdout")" -gt 0 ] || fail "the flag was never waited for"

four=("0 0 0 0" "90 60 30 0" "0 40 0 80")
expect_same tasks "${four[@]}"
expect_clean
for case in barrier spin; do
    expect_same "$case" "${four[@]}"
    expect_finding store error race "of core group 0"
done
expect_same meeting "${four[@]}"
expect_clean
expect_stdout "1 1 1 1"

# A master that is blocked until a core wakes it, or that has a thread which only looks on, is not held up for good.
for case in signal ticking; do
    SWEMU_PATIENCE=100000 run swemu check ./program "$case"
    expect_clean
done

SWEMU_PATIENCE=1 run swemu check ./program local 7000
expect_stderr "incomplete (the checker could not wait any longer, so another run may give other findings)"

mkdir in-fortran
cd in-fortran || exit
build_program "$SWEMU_TESTS/data/check/pace/fortran"
export SWEMU_PATIENCE=100000
for case in works sleeps spins naps; do
    expect_same "$case" 0 600
    expect_stderr "by core 41 races with a write by core 40"
done
