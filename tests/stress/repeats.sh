#!/bin/bash
# Short checked runs on a busy machine all give the same summary, however a spawn and the watchdog meet.
. "$SWEMU_TESTS/stress/lib.sh"

build_program "$SWEMU_TESTS/data/check/sharing"

lanes=3
runs=$(size 20 1000)
for lane in $(seq "$lanes"); do
    for _ in $(seq "$runs"); do
        swemu check bsub -I -b -n 1 -ldm_share_mode 5 -ldm_share_size 4 -mpecg 2 ./program groups 1 ||
            echo "status $?"
    done >"lane$lane" 2>&1 &
done
wait

expect_equal "$(cut -d ';' -f 1 lane* | sort | uniq -c | sed 's/^ *//')" \
    "$((lanes * runs)) swemu check: 0 errors, 0 warnings"
