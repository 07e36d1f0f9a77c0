#!/bin/bash
# Every example builds and agrees with its serial result, plainly and under the checker.
. "$SWEMU_TESTS/harness/lib.sh"

for example in first pro cpp fortran allshare allshare-rank0; do
    cp -R "$SWEMU_SOURCE/examples/$example" .
    run swemu run make -C $example clean run
    expect_status 0
    expect_stdout "the results agree"
    expect_equal "$(cat "$stderr")" ""

    run swemu check --werror make -C $example run RANKS=3 MB=4
    expect_status 0
    expect_stdout "the results agree"
done
expect_stdout "6 MB on rank 0, squared by 3 ranks"
