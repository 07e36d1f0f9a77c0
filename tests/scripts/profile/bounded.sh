#!/bin/bash
# More spawns and more transfers make neither the reports nor the program's memory grow, and the reports say so.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/scripts/profile/json.bash"

build_program "$SWEMU_TESTS/data/profile/growing"

# measure NAME SPAWNS BYTES prints the peak kilobytes of the largest process.
measure() {
    python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' \
        swemu profile --html "$1.html" --trace "$1.trace" --json "$1.json" ./program "$2" "$3" 2>"$stderr"
}

# expect_bounded SPAWNS BYTES MORE_SPAWNS MORE_BYTES
expect_bounded() {
    local small large kind
    small=$(measure small "$1" "$2")
    large=$(measure large "$3" "$4")
    ((large < small * 3 / 2)) || fail "memory grew from $small KB to $large KB"
    for kind in html trace json; do
        (($(wc -c <large.$kind) < $(wc -c <small.$kind) * 3 / 2)) || fail "the $kind grew"
    done
}

expect_bounded 2500 0 100000 0
expect_json large.json 'fetch["calls"] == 100000'
expect_contains large.trace "lists 2,000 of 100,000 calls"

expect_bounded 1 8128 1 400000
expect_json large.json 'fetch["counts"]["dma_gets"] == 64 * 400000 / 32'
expect_contains large.trace "first 128 transfers of each core"
