#!/bin/bash
# The source fix-ups keep lines in place, add no warnings, and refuse what is past their limits.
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

echo 'register long *global asm("$9");' >global.c
run sw5cc -host -c global.c
expect_failure
expect_stderr "global.c:1: error: swemu does not support global register variables"

# repeat COUNT TEXT: a function with one statement that long.
repeat() {
    echo '#include <simd.h>'
    echo "double f(doublev4 v) { $(printf -- "$2 %.0s" $(seq "$1")) v = 1; return v; }"
}
repeat 4000 "v = 1," >long.c
run sw5cc -host -c long.c
expect_status 0
for text in "v +" "v =" "-" "v," "sizeof" "if (v) v = 1; else" "if (v) {} else" "(floatv4)"; do
    repeat 30000 "$text" >long.c
    run sw5cc -host -c long.c
    expect_failure
    expect_stderr "long.c:2: error: this statement has more than 20000 operators"
done
echo "#include <simd.h>
doublev4 table[] = {$(seq -s , 30000)};" >wide.c
sw5cc -host -c wide.c

# Programs define these themselves.
{
    echo '#include <simd.h>'
    for name in vselne vselgt vselge vsumd bcastf vexpd vlnd vpowd vfloord vmatchd cpyo zfillo; do
        echo "static int simd_$name(void) { return 0; }"
    done
} >own.c
sw5cc -host -c own.c
sw5cc -slave -c own.c
