#!/bin/bash
# swemu debug on the SW26010-Pro, with six core groups.
. "$SWEMU_TESTS/harness/lib.sh"

build_program "$SWEMU_TESTS/data/pro/sync_faults" -O0

cat >look <<'END'
run
printf "blamed group %d\n", me / 64
swemu core 3 5
printf "switched to %d\n", me
END
run swemu debug --gdb-script look bsub -I -b -n 1 -cgsp 64 -mpecg 6 ./program groups-array
expect_status 1
expect_stderr "[deadlock]"
expect_stdout "Stopped at a fault, in cg3-core0"
expect_stdout "blamed group 3"
expect_stdout "switched to 323"
