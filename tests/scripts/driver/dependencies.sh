#!/bin/bash
# make rebuilds an object when its header changes.
. "$SWEMU_TESTS/harness/lib.sh"

mkdir "my headers" out
echo '#define VALUE 1' >"my headers/value.h"
printf '#include <slave.h>\n#include "value.h"\nint value() { return VALUE; }\n' >value.c
cat >Makefile <<'END'
out/value.o: value.c
	sw5cc -slave -MD -MP -I"my headers" -c value.c -o $@
-include out/value.d
END
make
make --question
touch -d '+1 hour' "my headers/value.h"
run make --question
expect_status 1

sw5cc -MMD -MF named.d -MT mine -I"my headers" -slave -c value.c
expect_contains named.d 'mine: value.c'
expect_lacks named.d stdio.h
run sw5cc -MM -I"my headers" -slave value.c
expect_stdout 'value.o: value.c'
expect_stdout 'my\ headers/value.h'
