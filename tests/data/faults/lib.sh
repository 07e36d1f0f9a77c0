# shellcheck shell=bash
# A kernel NAME is faulty on the line that ends in the comment NAME, or else on the line that defines it.
. "$SWEMU_TESTS/harness/lib.sh"

job=(-I -b -n 1 -cgsp 64)
file=slave.c

build_faulty() {
    cp "$SWEMU_TESTS/data/faults/by-name.c" master.c
    build_program "$SWEMU_TESTS/data/faults/$1" -rdynamic
}

place_of() {
    local line
    line=$(grep -n -m 1 -F "/* $1 */" "$file" || grep -n -m 1 -F "void $1(" "$file")
    echo "$file:${line%%:*}"
}

# expect_fault NAME KIND TEXT...
expect_fault() {
    local text
    run bsub "${job[@]}" ./program "$1"
    expect_status 1
    expect_equal "$(grep -c ': error: ' "$stderr")" 1
    grep -q "^$(place_of "$1"): error: .* \[$2\]$" "$stderr" || fail "no $2 at $(place_of "$1")"
    expect_stderr "help: "
    expect_lacks "$stdout" joined
    for text in "${@:3}"; do
        expect_stderr "$text"
    done
}

expect_no_fault() {
    run bsub "${job[@]}" ./program "$1"
    expect_status 0
    expect_stdout joined
}
