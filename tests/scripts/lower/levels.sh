#!/bin/bash
# The programs of this area print the same at -O0, and in their timed bodies at either level.
# shellcheck source=tests/harness/lib.sh
. "$SWEMU_TESTS/harness/lib.sh"

for folder in "$SWEMU_TESTS"/programs/lower/*/; do
    for level in -O0 -O2; do
        cd "$(mktemp -d -p "$TEST_SCRATCH")"
        build_program "$folder" "$level"
        for verb in run profile; do
            run swemu "$verb" bsub -I -b -n 1 -cgsp 64 ./program
            expect_status 0
            diff expected "$stdout" || fail "$folder differs at $level under $verb"
        done
    done
done
