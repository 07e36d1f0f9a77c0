#!/bin/bash
# A constant shifted by a constant gets the machine's result: a 64-bit shift by the count modulo 64.
. "$SWEMU_TESTS/harness/lib.sh"

cat >computed.c <<'END'
#include <stdio.h>
enum { BITS = 32 };
int main(void)
{
    printf("%d %d %u %d %ld %d\n", (1 << sizeof(int) * 8) - 1, -8 >> BITS, 8u >> (BITS + 1), 3 << 2 * BITS + 1,
           1L << 66, 5 << -1 << BITS);
    return 0;
}
END
# clang does not warn of these.
cat >silent.c <<'END'
#include <stdio.h>
enum { BITS = 32, MASK = (1 << BITS) - 1 };
int main(void)
{
    printf("%d\n", (int)MASK);
    return 0;
}
END

prints() {
    "${@:2}" -o program
    expect_equal "$(./program)" "$1"
}
cp computed.c computed.cpp
prints "-1 -1 0 6 4 0" sw5cc computed.c
prints "-1 -1 0 6 4 0" sw5CC -w computed.cpp
prints "-1" sw5cc silent.c

echo 'int shift(int x) { return x << 32; }' >variable.c
run sw5cc -c variable.c
expect_stderr "-Wshift-count-overflow"
run sw5cc -w -c variable.c
expect_lacks "$stderr" "warning"

cat >template.cpp <<'END'
template <int N> int by_variable(int x) { return x << N; }
template <int N> int mask() { return (1 << N) - 1; }
int main() { return by_variable<32>(1) + mask<32>(); }
END
run sw5CC -c template.cpp
expect_failure
expect_stderr "template.cpp:2: error: a template shifts a constant"
expect_lacks "$stderr" "template.cpp:1: error"
