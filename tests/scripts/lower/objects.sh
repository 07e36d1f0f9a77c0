#!/bin/bash
# What an object file shows the linker: prefixed functions, plain data, and no relocation in its text.
# shellcheck source=tests/harness/lib.sh
. "$SWEMU_TESTS/harness/lib.sh"

cat >slave.c <<'END'
#include <stdlib.h>
int shared = 1;
__thread_local int own = 2;
static int huge[100000];
static int ascending(const void *left, const void *right) { return *(int *)left - *(int *)right; }
void sort(void) { qsort(huge, own, sizeof *huge, ascending); }
void slave_kernel(void) { sort(); }
END
cat >master.c <<'END'
#include <stdlib.h>
static void farewell(void) {}
void main(void) { atexit(farewell); }
END
sw5cc -slave -c slave.c
nm -g --defined-only slave.o | awk '{ print $3 }' | sort | xargs >names
expect_equal "$(cat names)" "own shared slave_kernel slave_sort"
sw5cc -host -c master.c
run sw5cc -hybrid -Wl,-z,text master.o slave.o -o program
expect_status 0
expect_equal "$(cat "$stderr")" ""
./program

echo 'void twin(void) {} void slave_twin(void) {}' >twins.c
run sw5cc -slave -c twins.c
expect_failure
expect_stderr "'twin' and 'slave_twin' are one symbol"

echo 'extern __thread_local int own; int *address = &own;' >pointer.c
run sw5cc -host -c pointer.c
expect_failure
expect_stderr "pointer.c:1: error: the master cannot initialise a static variable with an LDM address"
