#!/bin/bash
# A very long function is cut into pieces in each of its bodies. It still computes what GCC's code does, and a
# fault in it still gets its line.
# shellcheck source=tests/harness/lib.sh
. "$SWEMU_TESTS/harness/lib.sh"

awk 'BEGIN {
    print "int walk(long *p, int n, int *absent)\n{\n    long a = 1, b = 2, c = 3, few[8] = {0};\n    int i, round;"
    print "    for (round = 0; round < n; round++) {\n        long variable[n + 1];\n        variable[round] = a;"
    for (i = 1; i <= 350; i++) {
        if (i % 50 == 0) printf "        if ((a & 7) == 1) goto skip%d;\n", i + 30
        if (i % 50 == 30) printf "    skip%d:\n", i
        if (i % 40 == 0) print "        for (i = 0; i < n; i++) p[i] += b ^ variable[round];"
        if (i % 90 == 0) print "        switch (b & 3) { case 0: a++; case 1: c--; break; case 2: continue; }"
        if (i == 333) print "        if (round == 7) return a + b + c + *absent; /* FAULT */"
        printf "        a = a * 3 + p[%d]; b ^= a >> 5; few[b & 7] += c; p[(c + %d) & 15] = b; c += few[%d];\n", i % 16, i, i % 8
    }
    print "    skip380:;\n    }\n    return a + b + c;\n}"
}' >slave_walk.c
cat >calls.h <<'END'
long p[16] = {5, 4, 3}, sum = 0;
int n, present = 1, walk();
for (n = 0; n < 16; n++) sum = sum * 5 + walk(p, n, fail ? 0 : &present);
printf("%ld\n", sum);
END
printf '#include <stdio.h>\nint main(void) { int fail = 0;\n#include "calls.h"\n}\n' >model.c
printf '#include <slave.h>\nvoid kernel(long fail) { if (_MYID == 0) {\n#include "calls.h"\n} }\n' >slave.c
cat >master.c <<'END'
#include <athread.h>
extern SLAVE_FUN(kernel)();
int main(int argc) { athread_init(); athread_spawn(kernel, argc - 1L); return athread_join(); }
END
gcc -fwrapv model.c slave_walk.c -o model
./model >expected
sw5cc -host -w -c master.c
sw5cc -slave -O2 -w -c slave.c slave_walk.c
sw5cc -hybrid master.o slave.o slave_walk.o -o program
nm slave_walk.o >symbols

for body in 'piece(\.[0-9]+)?$' 'piece.*checked' 'piece.*timed'; do
    grep -qE "$body" symbols || fail "no symbol matches $body"
done
for verb in run check profile; do
    run swemu "$verb" bsub -I -b -n 1 -cgsp 64 ./program
    expect_status 0
    diff expected "$stdout" || fail "the result differs under $verb"
done
run ./program fail
expect_failure
expect_stderr "slave_walk.c:$(grep -n FAULT slave_walk.c | cut -d: -f1): error: segmentation fault"
