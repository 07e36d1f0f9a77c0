#!/bin/bash
# Both sides must be compiled for the same CPU, and agree on whether a*b+c is fused.
. "$SWEMU_TESTS/harness/lib.sh"

[ "$(uname -m)" = x86_64 ] || skip "the names of instruction sets here are x86's"
cat >sum.c <<'END'
double sum(double a, double b, double c) { return a * b + c; }
END
cat >sum.f90 <<'END'
subroutine sum(a, b, c)
  real*8 a, b, c
  c = a * b + c
end
END
for compile in "sw5cc -host sum.c" "sw5cc -slave sum.c" "sw5f90 -host sum.f90" "sw5f90 -slave sum.f90"; do
    read -ra words <<<"$compile"
    SWEMU_ARCH=x86-64-v3 SWEMU_FMA=on "${words[@]}" -c -o on.o
    SWEMU_ARCH=x86-64-v3 SWEMU_FMA=off "${words[@]}" -c -o off.o
    objdump -d on.o >on.txt
    objdump -d off.o >off.txt
    expect_contains on.txt vfmadd
    expect_lacks off.txt vfmadd
    run sw5ld -r on.o off.o -o both.o
    expect_failure
    expect_stderr "off.o: error: compiled with (format 2, --arch x86-64-v3 --fma off), but on.o with"
done

SWEMU_ARCH=pentium run sw5cc -c sum.c
expect_failure
expect_stderr "must be one of native, x86-64"
SWEMU_ARCH=x86-64-v2 SWEMU_FMA=on run sw5cc -c sum.c
expect_failure
expect_stderr "has no fused multiply-add"
