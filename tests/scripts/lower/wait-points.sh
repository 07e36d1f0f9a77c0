#!/bin/bash
# Each loop gets the wait point that it needs, and a working loop gets none.
# shellcheck source=tests/harness/lib.sh
. "$SWEMU_TESTS/harness/lib.sh"

source=$SWEMU_TESTS/data/lower/loops.c
grep -oE '\b(spin|poll|none)_[a-z_]+\(' "$source" | tr -d '(' | sed -E 's/^([a-z]+)_.*/& \1/' | sort >expected
for level in -O0 -O2; do
    sw5cc -slave "$level" -c "$source" -o loops.o
    objdump -dr loops.o | awk '
        />:$/ { name = $2 ~ /\.plain>/ ? substr($2, 8, length($2) - 15) : ""; if (name) kind[name] = "" }
        name && match($0, /swemu_(spin|poll)/) {
            call = substr($0, RSTART + 6, 4)
            if (!index(kind[name], call)) kind[name] = kind[name] call
        }
        END { for (name in kind) print name, kind[name] ? kind[name] : "none" }' | sort >found
    diff expected found || fail "wrong wait points at $level"
done
