#!/bin/bash
# Each parser refuses what is past its limits, by name.
# shellcheck disable=SC2016 # the dollars are registers
. "$SWEMU_TESTS/harness/lib.sh"

# repeat COUNT TEXT
repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN { while (count--) printf "%s", text }'
}

# expect_refusal FILE MESSAGE: the file's text comes from stdin.
expect_refusal() {
    cat >"$1"
    run sw5cc -slave -c "$1"
    expect_status 1
    expect_stderr "$2"
}

with_vectors() {
    echo '#include <simd.h>'
    echo "double f(doublev4 v) { $1 v = 1; return v; }"
}

with_vectors "static doublev4 table[] = {$(repeat 30000 1,)}; $(repeat 4000 'v = 1, ')" >within.c
sw5cc -slave -c within.c
for text in "v +" "v =" "-" "v," "sizeof" "if (v) v = 1; else" "if (v) {} else" "(floatv4)"; do
    with_vectors "$(repeat 30000 "$text ")" |
        expect_refusal long.c "long.c:2: error: this statement has more than 20000 operators"
done

echo "void f(void) { asm(\"ldi \$1, $(repeat 100000 '(')1\"); }" |
    expect_refusal deep.c "deep.c:1: error: this expression is nested more than 100 deep"
{
    repeat 3 '.rept 100000\n'
    repeat 3 '.endr\n'
} | expect_refusal expands.s "expand to more than 64 MB"
repeat 200001 'addl $1, 1, $1\n' | expect_refusal many.s "at most 200000 instructions"
printf '.data\n.space 100000000, 1\n' | expect_refusal large.s "large.s:2: error: a fill can be at most 64 MB"

echo @self >self
run sw5cc @self
expect_status 1
expect_stderr "more than 256 response files"
