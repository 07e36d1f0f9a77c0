#!/bin/bash
# LDM statics that do not fit fail the link, which lists the largest.
# shellcheck source=tests/harness/lib.sh
. "$SWEMU_TESTS/harness/lib.sh"

cat >master.c <<'END'
#include <athread.h>
extern SLAVE_FUN(kernel)();
int main(void) { athread_init(); athread_spawn(kernel, 0); return athread_join(); }
END
cat >first.c <<'END'
__thread_local char in_both[20000];
__thread_local char small[8];
void kernel(void) { static __thread_local volatile char in_function[15000]; in_function[0] = 1; }
__thread_kernel("lesser") char lesser[25000];
END
cat >second.c <<'END'
__thread_local char in_both[20000];
__thread_kernel("greater") char greater[BYTES];
__thread char in_main_memory[100000];
END
sw5cc -host -c master.c
sw5cc -slave -c first.c
sw5cc -slave -DBYTES=30400 -c second.c -o fits.o
sw5cc -slave -DBYTES=30401 -c second.c -o excess.o

sw5cc -hybrid master.o first.o fits.o -o program
swemu run bsub -I -b -n 1 -cgsp 64 ./program
rm program

expect_refusal() {
    run sw5cc -hybrid master.o "$@" -o program
    expect_failure
    [ ! -e program ] || fail "a program was left behind"
    expect_stderr "the LDM statics take 65409 bytes, and a core has room for 65408"
    expect_stderr 'the largest __thread_kernel group, "greater", of 30401 bytes'
    expect_equal "$(sed -n 's/: note: \(.*\) takes .*/ \1/p' "$stderr" | xargs)" \
        "second.c:2 greater first.c:1 in_both first.c:3 in_function first.c:2 small"
}
expect_refusal first.o excess.o
sw5ld -r first.o excess.o -o merged.o
expect_refusal merged.o

# A member that the linker leaves in its archive takes no LDM.
swar rc libkernels.a first.o excess.o
sw5cc -hybrid master.o libkernels.a -o program
