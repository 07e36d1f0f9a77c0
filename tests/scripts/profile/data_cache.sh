#!/bin/bash
# The SW26010-Pro's data cache finds most hits through a map of host addresses. It must count as a simple cache
# does, also when the memory behind an address changes.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/scripts/profile/json.bash"

build_program "$SWEMU_TESTS/data/profile/data_cache" -O2

# counts KERNEL 'HITS, MISSES, BYTES'
counts() {
    echo "[$1['counts'][key] for key in ('cache_hits', 'cache_misses', 'direct_bytes')] == [$2]"
}

for kb in 32 128; do
    run swemu profile --json counts.json bsub -I -b -n 1 -cache_size $kb ./program $kb
    expect_status 0
    simple=$(grep , "$stdout")
    expect_json counts.json "$(counts on_heap "$simple")" "$(counts on_statics "$simple")" \
        "$(counts reallocated '90, 10, 10 * 256')" "$(counts made_uncached '9, 1, 256 + 10 * 8')" \
        "$(counts beside_uncached '29, 1, 256 + 10 * 8')"
done
