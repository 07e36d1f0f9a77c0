#!/bin/bash
# Up to a million spawns, with no growth in memory and no lost wake-up.
. "$SWEMU_TESTS/stress/lib.sh"

build_program "$SWEMU_TESTS/data/stress/spawns"
for plan in "1 $(size 100000 1000000)" "2 $(size 100000 1000000)" "5 $(size 10000 1000000)" "64 $(size 1000 100000)"; do
    read -r workers spawns <<<"$plan"
    run swemu run --workers "$workers" ./program "$spawns"
    expect_status 0
    expect_stdout "$spawns spawns"
    echo "--workers $workers: $(cat "$stdout")"
done
