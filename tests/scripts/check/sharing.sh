#!/bin/bash
# The SW26010-Pro: races between core groups and in LDM, and stale reads through the data cache.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/data/check/marked.bash"

build_program "$SWEMU_TESTS/data/check/sharing"

# try KERNEL MENDS SEVERITY KIND TEXT [FLAG...]
try() {
    local job=(swemu check bsub -I -b -n 1 -ldm_share_mode 5 -ldm_share_size 4 "${@:6}" ./program "$1")
    run "${job[@]}" 0
    expect_finding "$1" "$3" "$4" "$5"
    for how in $(seq "$2"); do
        run "${job[@]}" "$how"
        expect_clean
    done
}

try groups 1 error race "of core group 1" -mpecg 2
try through_other_group 1 error race "cells by core 1 of core group 0" -mpecg 2
try shared_ldm 1 error race "common"
try remote_pointer 2 error race "own"
try unflushed 3 warning stale-cache "may still be in its writer's data cache"
try old_copy 2 warning stale-cache "may still hold the old value"

run swemu check bsub -I -b -n 1 -ldm_share_mode 5 -ldm_share_size 4 -cache_size 0 ./program unflushed 0
expect_clean

# The checker gives up watching a buffer after many releases without a barrier, and then says so.
job=(swemu check bsub -I -b -n 1 -ldm_share_mode 5 -ldm_share_size 4 ./program long_steps)
run "${job[@]}" 400
expect_clean
run "${job[@]}" 600
expect_status 0
expect_stderr "swemu check: incomplete (the checker stopped watching a buffer"
