#!/bin/bash
# A wait that cannot end is reported with its word and value, however the loop is dressed.
# shellcheck source=tests/harness/lib.sh
. "$SWEMU_TESTS/harness/lib.sh"

cat >master.c <<'END'
#include <athread.h>
extern SLAVE_FUN(kernel)();
int main(int argc, char **argv) { athread_init(); athread_spawn(kernel, atol(argv[1])); return athread_join(); }
END
cat >slave.c <<'END'
#include <slave.h>
int source, turns; __thread_local int buffer; __thread_local volatile int reply;
void kernel(long line) { volatile int two = 2; int i, n = 0;
    athread_get(PE_MODE, &source, &buffer, 4, &reply, 0, 0, 0);
    if (line == 5) while (reply != two);
    if (line == 6) while (reply != 2) n++;
    if (line == 7) while (reply != 2) for (i = 0; i < 100; i++) asm volatile("nop");
    if (line == 8) for (i = reply; i != 2; i = reply) asm volatile("memb");
    turns = n;
}
END
sw5cc -host -c master.c
for level in -O0 -O2; do
    sw5cc -slave "$level" -c slave.c
    sw5cc -hybrid master.o slave.o -o program
    for line in 5 6 7 8; do
        run ./program "$line"
        expect_failure
        expect_stderr "slave.c:$line: error: waiting for ever for reply to be 2; it is 1 [deadlock]"
    done
done
