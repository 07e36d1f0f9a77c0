#!/bin/bash
# Each row of the instruction table is in the manual, and some test holds it.
. "$SWEMU_TESTS/harness/lib.sh"

python3 -B "$SWEMU_TESTS/data/assembly/sequences.py" 1 24 off
cat slave_* "$SWEMU_TESTS"/programs/{assembly/,pro/assembly-}*/* "$SWEMU_TESTS/scripts/assembly/faults.sh" >tested

sed -n 's/^ *[A-Z]*("\([^"]*\)".*/\1/p' "$SWEMU_SOURCE/compiler/isa/instructions/table.c" >names
[ "$(wc -l <names)" -gt 200 ] || fail "the table was not found"
while read -r name; do
    expect_contains "$SWEMU_SOURCE/docs/assembly.md" "\`${name//\?/N}\`"
    grep -qw -e "${name//\?/[0-9a-f]}" tested || fail "no test holds $name"
done <names
