#!/bin/bash
# Real MPI jobs: alone, crowded, and failing.
. "$SWEMU_TESTS/harness/lib.sh"

build_program "$SWEMU_TESTS/data/cli/roll-call"

for ranks in 1 64; do
    run bsub -I -b -n $ranks -cgsp 64 ./program
    expect_status 0
    expect_equal "$(cat "$stdout" "$stderr")" "$ranks ranks, $((ranks * 64)) cores"
done

run bsub -I -b -n 3 -cgsp 5 ./program
expect_equal "$(cat "$stdout")" "3 ranks, 15 cores"

run bsub -I -b -n 2 ./program abort
expect_status 6
expect_stderr "with status 6"

# The fault of many ranks is printed once, without mpirun's banners.
rm ./*.o
build_program "$SWEMU_TESTS/data/cli/faulty"
run bsub -I -b -n 4 ./program 6
expect_failure
expect_equal "$(grep -c 'slave.c:13: error: .*\[dma-unaligned\]' "$stderr")" 1
expect_lacks "$stderr" mpirun
expect_lacks "$stderr" "----------"
expect_no_temporary_files
