#!/bin/bash
# A copy of a vendor header gives way to ours; a program's own header of the same name does not.
. "$SWEMU_TESTS/harness/lib.sh"

cp "$SWEMU_TESTS"/data/driver/pair/* .
mkdir include
cat >include/athread.h <<'END'
#define athread_spawn(f, a) __real_athread_spawn(slave_##f, a)
#include <only_on_the_machine.h>
END
cat >slave.h <<'END'
#define __thread_local __attribute__((section(".tdata_local")))
#error "the private copy was read"
END
echo '#define MY_OWN 1' >include/dma.h
sed -i 's/<slave.h>/"slave.h"/' slave.c
printf '#include <dma.h>\nint mine = MY_OWN;\n' >>slave.c

run sw5cc -host -Iinclude -MD -c master.c
expect_status 0
expect_equal "$(cat "$stderr")" ""
expect_contains master.d include/athread.h
expect_lacks master.d substitute
sw5cc -slave -Iinclude -c slave.c
sw5cc -slave -Iinclude -M slave.c >/dev/null
sw5cc master.o slave.o
expect_equal "$(./a.out)" "sum 85344"
