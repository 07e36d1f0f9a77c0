#!/bin/bash
# The output of -S compiles to the same object, and is refused when damaged.
. "$SWEMU_TESTS/harness/lib.sh"

cp "$SWEMU_TESTS"/data/driver/pair/* .
sw5cc -slave -c slave.c -o direct.o
sw5cc -slave -S slave.c
sw5cc -slave -S slave.c -o slave.S
sed 's/$/\r/' slave.s >windows.s
for listing in slave.s slave.S windows.s; do
    sw5cc -c "$listing" -o again.o
    cmp direct.o again.o
done

head -n 20 slave.s >short.s
run sw5cc -c short.s
expect_failure
expect_stderr "short.s: error: this output of -S has been changed or cut short"

sw5cc -c "$SWEMU_TESTS/data/driver/listing-format-1.s" -o sample.o
expect_equal "$(cat sample.o)" "the bytes of an object"
sed 's/swemu_object 1/swemu_object 2/' slave.s >later.s
run sw5cc -c later.s
expect_failure
expect_stderr "another version of swemu"
