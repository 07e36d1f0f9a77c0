#!/bin/bash
# The source fix-ups keep lines in place, add no warnings, and leave programs their own names.
. "$SWEMU_TESTS/harness/lib.sh"

cat >lines.c <<'END'
#include <simd.h>
int256 f(floatv4 f, doublev4 d, int256 *w)
{
    f +=
        d;
    w[1] <<=
        3;
    return undeclared;
}
END
run sw5cc -slave -c lines.c
expect_failure
expect_stderr "lines.c:8:"
sed -i 's/undeclared/simd_vsellt(f, simd_loadu(d, w), 1) * simd_getr(f)/' lines.c
run sw5cc -slave -Wall -Wextra -Werror -c lines.c
expect_status 0

# shellcheck disable=SC2016 # a register
echo 'register long *global asm("$9");' >global.c
run sw5cc -host -c global.c
expect_failure
expect_stderr "global.c:1: error: swemu does not support global register variables"

# Programs define these themselves.
{
    echo '#include <simd.h>'
    for name in vselne vselgt vselge vsumd bcastf vexpd vlnd vpowd vfloord vmatchd cpyo zfillo; do
        echo "static int simd_$name(void) { return 0; }"
    done
} >own.c
sw5cc -host -c own.c
sw5cc -slave -c own.c
