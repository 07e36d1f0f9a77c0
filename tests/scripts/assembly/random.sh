#!/bin/bash
# Random instruction sequences, as files and as asm statements, against a plain interpreter, in all three bodies.
# SEED=N tries others.
. "$SWEMU_TESTS/harness/lib.sh"
data=$SWEMU_TESTS/data/assembly

fma=off
sw5cc -slave -c -x c /dev/null -o empty.o
if grep -qaF -e '--fma on' empty.o; then
    fma=on
fi
python3 -B "$data/sequences.py" "${SEED:-1}" 24 "$fma"
build_program "$data/random"

for verb in ${VERBS:-run check profile}; do
    run swemu "$verb" ./program
    expect_status 0
    grep '^sequence' "$stdout" | diff expected - || fail "seed ${SEED:-1} differs under '$verb'"
done
