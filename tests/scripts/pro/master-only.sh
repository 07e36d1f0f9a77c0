#!/bin/bash
# Slave code may name a function that only the master has, as long as no kernel calls it.
. "$SWEMU_TESTS/harness/lib.sh"

cat >master.c <<'END'
#include <crts.h>
extern void SLAVE_FUN(kernel)(void *);
int report(void) { return puts("reported"); }
int main(int argc, char **argv)
{
    athread_spawn(kernel, argc > 1);
    athread_join();
    return report() < 0;
}
END
cat >slave.c <<'END'
int report(void);
void kernel(void *is_wanted)
{
    if (is_wanted)
        report();
}
int MPI_Init(int *, char ***);
void unreached(void)
{
    MPI_Init(0, 0);
}
END
swgcc -mhost -c master.c
swgcc -mslave -c slave.c
run swgcc -mhybrid master.o slave.o -o program
expect_status 0
expect_stderr "only the master has, and will stop if it gets there:"

run swemu run ./program
expect_status 0
expect_stdout reported

run swemu run ./program call
expect_failure
expect_stderr "slave.c:5: error: a slave calls report, which only the master has"

# A kernel that was compiled for the wrong side is still an error.
swgcc -mhost -c slave.c
run swgcc -mhybrid master.o slave.o -o program
expect_failure
expect_stderr kernel
