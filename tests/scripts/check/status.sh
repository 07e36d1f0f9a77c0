#!/bin/bash
# The text report and the exit status.
. "$SWEMU_TESTS/harness/lib.sh"
build_program "$SWEMU_TESTS/data/check/job"

run swemu check ./program nothing
expect_status 0
expect_equal "$(cat "$stdout")" "done"
expect_equal "$(cat "$stderr")" "swemu check: 0 errors, 0 warnings; peak LDM use 64 of 65536 bytes"

# One report for three ranks, and a script that swallows the status.
run swemu check sh -c 'bsub -I -b -n 3 -cgsp 64 ./program error; bsub -b -n 1 -o log ./program error; exit 0'
expect_status 1
diff -u - <(grep -v '^Job <' "$stderr") <<'END'
slave.c:12: error: read of tile[1] before its DMA has finished [dma-not-waited]
   12 |     a[_MYID][0] = tile[1] + 1;
  in read_early, ranks 0-2, cores 0-63
slave.c:11: note: the transfer (64 bytes from a) was issued here
slave.c:18: note: read_early is called here
help: wait until reply reaches 1
swemu check: 1 error, 0 warnings; peak LDM use 80 of 65536 bytes
END

swemu check ./program error,warning 2>first || true
for workers in 1 3 64; do
    run swemu check --workers "$workers" ./program error,warning
    diff -u first "$stderr"
done

run swemu check ./program warning
expect_status 0
expect_stderr "slave.c:19: warning: "
run swemu check --werror ./program warning
expect_status 1
expect_stderr "slave.c:19: error: "

run swemu check sh -c './program error; exit 7'
expect_status 7

run on_terminal -- swemu check ./program error
expect_stdout $'\033[31merror:'
NO_COLOR=1 run on_terminal -- swemu check ./program error
expect_lacks "$stdout" $'\033'

# What was found before the time ran out is kept, though core 5 never gives way.
run swemu check --timeout 1 sh -c './program error,endless; exit 0'
expect_status 1
expect_stderr "[timeout]"
expect_stderr "core 5 is"
expect_equal "$(grep -o '\[[a-z-]*\]$' "$stderr" | xargs)" "[dma-not-waited] [timeout]"

# A record that ends in the middle of a line keeps its whole lines. One of another version is refused.
# shellcheck disable=SC2016
run swemu check sh -c './program error; truncate -s -4 "$SWEMU_RESULTS"/*.check'
expect_status 1
expect_stderr "[dma-not-waited]"
# shellcheck disable=SC2016
run swemu check sh -c './program nothing; truncate -s -4 "$SWEMU_RESULTS"/*.check'
expect_stderr "swemu check: incomplete (1 of 1 processes were cut short): 0 errors"
# shellcheck disable=SC2016
run swemu check sh -c './program nothing; sed -i "1s/version.:/&9/" "$SWEMU_RESULTS"/*.check'
expect_status 2
expect_stderr "another version of swemu"

run swemu check bash -c 'ulimit -v 1000000; ./program nothing; exit 0'
expect_stderr "swemu check: incomplete (the checker could not get the memory that it needs"
expect_lacks "$stderr" "ran no program"

run swemu check true
expect_status 0
expect_stderr "nothing was checked"
expect_stderr "swemu check: incomplete (no program was checked): 0 errors"
expect_no_temporary_files
