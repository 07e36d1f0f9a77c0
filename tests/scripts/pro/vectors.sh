#!/bin/bash
# The Pro's vectors give the same results on every instruction set, and use the widest registers that it has.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/scripts/profile/json.bash"

echo '#include <simd.h>
void f(void) { set_bf16_mode(); }' >bfloat.c
run swgcc -mslave -msimd -c bfloat.c
expect_failure
expect_stderr "swemu does not support the bfloat16 format"

# Programs define these themselves, and the slaves have no vectors of 256 bits.
{
    echo '#include <simd.h>'
    for name in simd_{vexpd,vlnd,vpowd,vfloord,vroundd,vltod,vldd,vshuffled,dot} doublev4 intv8; do
        echo "int $name(void) { return 0; }"
    done
} >own.c
swgcc -mslave -msimd -std=c89 -Wall -Wextra -pedantic -Werror -c own.c
swg++ -mslave -msimd -std=c++98 -Wall -Wextra -pedantic -Werror -x c++ -c own.c

# A profile counts the operations of every lane, and check knows the alignment of each type.
cat >counted.c <<'END'
#include <crts.h>
#include <simd.h>
__thread_local doublev8 d[3];
__thread_local floatv8 s[3];
__thread_local float16v32 h[3];
__thread_local _Float16 x[2];
void kernel(void *unused)
{
    d[0] = simd_vmad(d[0], d[1], d[2]);
    s[0] = s[1] + s[2];
    h[0] = simd_vmulh(h[1], h[2]);
    h[1] = simd_vmah(h[0], h[1], h[2]);
    x[0] += x[1];
    simd_load(s[1], (char *)d + 32);
    simd_load(d[1], (char *)d + 32);
}
END
swgcc -mslave -msimd -O2 -c counted.c
swgcc -mhost -c "$SWEMU_TESTS/programs/pro/vector-conversions/master.c"
swgcc -mhybrid master.o counted.o -o counted
swemu profile --json profile.json bsub -I -b -n 1 ./counted
expect_json profile.json 'kernel["counts"]["flops"] == 64 * (16 + 8 + 32 + 64 + 1)' 'kernel["counts"]["scalar_flops"] == 64'
run swemu check bsub -I -b -n 1 ./counted
expect_stderr vector-unaligned
expect_stderr counted.c:15
expect_lacks "$stderr" counted.c:14

# Where a template hides a vector's type, clang would keep the bits or shift each lane.
cat >hidden.cpp <<'END'
#include <simd.h>
template <class To, class From> To convert(From x) { return (To)x; }
template <class T> T shift(T x) { return x << 3; }
template <class T> doublev8 named(T x, doublev8 y) { return y < 0 ? (doublev8)((int512)x << 3) : y; }
void use(doublev8 *d, int512 *l)
{
    d[0] = convert<doublev8>(l[0]) + named(l[1], d[1]);
    l[0] = shift(l[1]);
}
END
run swg++ -mslave -msimd -c hidden.cpp
expect_failure
expect_stderr "hidden.cpp:2: error: swemu cannot convert a vector"
expect_stderr "hidden.cpp:3: error: swemu cannot shift a vector"
expect_lacks "$stderr" hidden.cpp:4

[ "$(uname -m)" = x86_64 ] || exit 0

# The second function shows that a vector comes and goes in a register.
cat >wide.c <<'END'
#include <simd.h>
void square(doublev8 *v) { *v = *v * *v; }
doublev8 twice(doublev8 v) { return v + v; }
END
SWEMU_ARCH=x86-64-v4 swgcc -mslave -msimd -O2 -c wide.c
run objdump -d --disassemble=slave_square.plain wide.o
expect_stdout "vmulpd %zmm0,%zmm0,%zmm0"
run objdump -d --disassemble=slave_twice.plain wide.o
expect_stdout "vaddpd %zmm0,%zmm0,%zmm0"

export SWEMU_ARCH=x86-64
for name in intrinsics vector-conversions; do
    mkdir $name
    cd $name
    build_program "$SWEMU_TESTS/programs/pro/$name" -O0
    ./program | diff - expected
    cd ..
done
