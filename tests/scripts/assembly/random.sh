#!/bin/bash
# Random instruction sequences, as files and as asm statements, against a plain interpreter, in all three bodies.
# SEED=N tries others.
. "$SWEMU_TESTS/harness/lib.sh"
data=$SWEMU_TESTS/data/assembly

fma=off
sw5cc -slave -E -dM -x c /dev/null >macros
if grep -qE '__FMA__|__ARM_FEATURE_FMA' macros; then
    fma=${SWEMU_FMA:-on}
fi
python3 -B "$data/sequences.py" "${SEED:-1}" 24 "$fma"
build_program "$data/random"

for verb in ${VERBS:-run check profile}; do
    run swemu "$verb" ./program
    expect_status 0
    grep '^sequence' "$stdout" | diff expected - || fail "seed ${SEED:-1} differs under '$verb'"
done
