#!/bin/bash
# On both chips: step into another file, a watchpoint in LDM, and the stops of swemu debug --check.
. "$SWEMU_TESTS/harness/lib.sh"

cat >walk <<'END'
tbreak slave.c:12 if me == 5
run
step
printf "called with %d\n", number
tbreak slave.c:13 if me == 5
continue
step
printf "through a pointer with %d\n", number
watch tile[2]
continue
printf "core %d stored %g\n", me, tile[2]
delete
continue
END
cat >findings <<'END'
run
printf "core %d read early, with a sum of %d\n", me, sum
continue
printf "then core %d\n", me
continue
END

for builder in build_program build_pro_program; do
    "$builder" "$SWEMU_TESTS/data/cli/checked" -O0
    run swemu debug --gdb-script walk ./program
    expect_status 0
    expect_stdout "called with 5"
    expect_stdout "through a pointer with 1"
    expect_stdout "core 5 stored 12"
    expect_stdout "finished with 12"

    run swemu debug --check --gdb-script findings ./program
    expect_status 1
    expect_stdout "Stopped at a finding, in cg0-core7"
    expect_stdout "at slave.c:15"
    expect_stdout "core 7 read early, with a sum of 16"
    expect_stdout "at slave.c:20"
    grep -Eq '^then core (20|41)$' "$stdout" || fail "gdb did not stop on a core that raced"
    expect_stdout "finished with 12"
    expect_equal "$(grep -c 'dma-not-waited' "$stderr")" 2 # at the stop, and in the report
    expect_stderr "swemu check: 2 errors"
done
