#!/bin/bash
# simd.h works without the fix-ups when the types are exact: under GCC, and on a host without AVX.
. "$SWEMU_TESTS/harness/lib.sh"

cat >plain.c <<'END'
#include <simd.h>
int main(void)
{
    double memory[5] = {0, 1, 4, 9, 16};
    doublev4 v;
    simd_loadu(v, memory + 1);
    simd_print_doublev4(simd_vsellt(v - 5, simd_vsqrtd(v), v));
    return 0;
}
END
for compiler in "gcc -std=gnu89" "g++ -x c++" "sw5cc -host"; do
    $compiler -I "$SWEMU_SOURCE/athread" -Wno-psabi plain.c -o plain -lm
    expect_equal "$(./plain)" "[ 1.600000e+01, 9.000000e+00, 2.000000e+00, 1.000000e+00 ]"
done

if [ "$(uname -m)" = x86_64 ]; then
    export SWEMU_ARCH=x86-64
    build_program "$SWEMU_TESTS/programs/simd/intrinsics" -O0
    ./program | diff - expected
fi
