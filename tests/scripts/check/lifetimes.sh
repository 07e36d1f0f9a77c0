#!/bin/bash
# One run of a C++ kernel on the SW26010-Pro reports each line that its comment names, and no other.
. "$SWEMU_TESTS/harness/lib.sh"
data=$SWEMU_TESTS/data/check/lifetimes

swg++ -mhost -O2 -c "$data/master.cpp"
swg++ -mslave -O2 -c "$data/slave.cpp"
swg++ -mhybrid master.o slave.o -o program
grep -n ' // ' "$data/slave.cpp" | sed 's|:.* // | |' >wanted

# Without -b, locals lie on the host's stack.
for flags in "-I -b" "-I"; do
    # shellcheck disable=SC2086
    swemu check bsub $flags ./program 2>report && fail "the check passed"
    sed -nE 's/.*:([0-9]+): (error|warning): .*\[(.*)\]$/\1 \3/p' report | sort -n >found
    diff wanted found || fail "$(cat report)"
    grep -qF 'write to points[2][1].y' report || fail "$(cat report)"
done
