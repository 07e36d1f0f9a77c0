# shellcheck shell=bash
. "$SWEMU_TESTS/harness/lib.sh"

echo 'subroutine probe; end' >probe.f90
run sw5f90 -slave -c probe.f90
if grep -q "install the package flang" "$stderr"; then
    skip "flang is not installed"
fi

# lowers FLAG... SOURCE: the source takes flang's route, and so gets no note.
lowers() {
    run sw5f90 -slave -c "$@"
    expect_status 0
    expect_equal "$(cat "$stderr")" ""
}
