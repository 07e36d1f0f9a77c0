#!/bin/bash
# On the SW26010-Pro, an undefined name is an error only if the program can reach it.
. "$SWEMU_TESTS/harness/lib.sh"

cat >main.c <<'END'
#include <stdio.h>
int absent(int);
int unused(int n) { return absent(n) + 1; }
int (*const table[])(int) = {CHOSEN};
int main(int count, char **words) { return printf("%d\n", count > 1 ? table[0](count) : 7) < 0; }
END
run swgcc -mhybrid -O2 -DCHOSEN=putchar main.c -o program
expect_status 0
expect_stderr "warning: 'absent' is undefined, but only unused functions refer to it"
expect_equal "$(./program)" 7

run swgcc -mhybrid -O2 -DCHOSEN=unused main.c -o program
expect_failure
expect_stderr "main.c:3: error: undefined reference to 'absent'"

run sw5cc -hybrid -O2 -DCHOSEN=putchar main.c -o program
expect_failure
expect_stderr "main.c:3: error: undefined reference to 'absent'"
