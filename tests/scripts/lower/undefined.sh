#!/bin/bash
# A null pointer or a zero divisor faults at its line, even when the compiler can see it coming.
# shellcheck source=tests/harness/lib.sh
. "$SWEMU_TESTS/harness/lib.sh"

cp "$SWEMU_TESTS/data/lower/undefined.c" slave.c
cat >master.c <<'END'
#include <athread.h>
extern SLAVE_FUN(kernel)();
int main(int argc, char **argv) { athread_init(); athread_spawn(kernel, atol(argv[1])); return athread_join(); }
END
sw5cc -host -c master.c
sw5cc -slave -O3 -c slave.c
sw5cc -hybrid master.o slave.o -o program

faults=("segmentation fault" "segmentation fault")
[ "$(uname -m)" != x86_64 ] || faults+=("integer division by zero" "integer division by zero")
for which in "${!faults[@]}"; do
    run ./program "$which"
    expect_failure
    expect_stderr "slave.c:$(grep -n "fault $which" slave.c | cut -d: -f1): error: ${faults[which]}"
done
