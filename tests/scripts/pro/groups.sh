#!/bin/bash
# Six core groups in one process give the same result under every verb, and with any number of workers.
. "$SWEMU_TESTS/harness/lib.sh"

build_program "$SWEMU_TESTS/data/pro/groups"
job=(bsub -I -b -n 1 -cgsp 64 -mpecg 6 ./program)

expect_result() {
    expect_status 0
    expect_stdout "cells 579 578 220992, locked 384"
    expect_stdout "counts 2 100 100 12928"
    expect_lacks "$stderr" "deadlock"
}

for verb in "run --workers 1" "run --workers 3" "run --workers 64" "check --werror" profile; do
    read -ra words <<<"$verb"
    run swemu "${words[@]}" "${job[@]}"
    expect_result
done

for verb in run check; do
    run swemu "$verb" "${job[@]}" 500000
    expect_result
done
