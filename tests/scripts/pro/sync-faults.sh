#!/bin/bash
# What would hang or stop the SW26010-Pro at a barrier, a lock or a spawn is reported with its line.
. "$SWEMU_TESTS/harness/lib.sh"

build_program "$SWEMU_TESTS/data/pro/sync_faults"
verb=run flags=()

# expect_fault CASE MARK TEXT...
expect_fault() {
    run swemu "$verb" bsub -I -b -n 1 -cgsp 64 "${flags[@]}" ./program "$1"
    expect_failure
    expect_stderr "$(grep -nF "/* $2 */" master.c slave.c | cut -d: -f1,2):"
    shift 2
    for text; do
        expect_stderr "$text"
    done
}

expect_fault skip skip "waiting for ever at a barrier of cores 0-15" "[deadlock]"
expect_fault lock lock "waiting for ever for a lock" "took the lock here"
expect_fault peer peer "a barrier with core 64"
expect_fault ring ring "waiting for ever at a barrier with core 1"
expect_fault scope scope "unknown scope 7"
expect_fault half half "leaves out the core that calls it"
expect_fault reduce reduce "core 5 does not make the same call"
expect_fault slaves slaves "waiting for ever at a barrier with the master"
expect_fault master master "waiting for ever at a barrier that still needs cores 0-63"
expect_fault groups spawn_cgs "bsub -mpecg 6"

flags=(-mpecg 6)
expect_fault groups-lock lock "waiting for ever for a lock" "took the lock here"
expect_fault groups-array array "at a barrier of cores 0-63" "these cores are in core group 3"
for verb in run check; do
    expect_fault groups-node node "at the barrier of the node" "it still needs core 8 of core group 3"
done

printf '#include <crts.h>\nvoid kernel(void) { CRTS_ptab_lookup(0, 0); }\n' >table.c
run swgcc -mslave -c table.c
expect_failure
expect_stderr "no per-lane tables"
