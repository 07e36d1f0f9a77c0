#!/bin/bash
# The usual shapes of a kernel's loops are vectorised, although arithmetic wraps and types may be punned.
# shellcheck source=tests/harness/lib.sh
. "$SWEMU_TESTS/harness/lib.sh"
[ "$(uname -m)" = x86_64 ] || skip "this reads x86-64 code"

source=$SWEMU_TESTS/data/lower/sweeps.c
grep -oE '\bsweep_[a-z_]+' "$source" | sort >expected
SWEMU_ARCH=x86-64-v3 sw5cc -slave -c "$source" -o sweeps.o
objdump -d sweeps.o | awk '
    />:$/ { name = $2 ~ /\.plain>/ ? substr($2, 8, length($2) - 15) : "" }
    name && /vaddpd.*ymm/ { print name }' | sort -u >found
diff expected found || fail "these loops are scalar"
