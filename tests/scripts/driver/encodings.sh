#!/bin/bash
# Sources compile the same however they were saved, and messages name the user's file and line.
. "$SWEMU_TESTS/harness/lib.sh"

mkdir "a folder" 中文
cp "$SWEMU_TESTS"/data/driver/pair/* .
sw5cc -host -c master.c

builds() {
    sw5cc -slave -c "$1" -o "the slave.o"
    sw5cc -hybrid master.o "the slave.o" -o "the program"
    expect_equal "$("./the program")" "sum 85344"
}

{
    printf '\xef\xbb\xbf/* \xb4\xd3\xba\xcb */ // \xd6\xf7\xba\xcb\n'
    cat slave.c
    printf '\x1a'
} | sed 's/$/\r/' >"a folder/my slave.c"
builds "a folder/my slave.c"

for space in '\xc2\xa0' '\xe3\x80\x80' '\xa1\xa1'; do
    LC_ALL=C sed "s/ /$space/g" slave.c >中文/body.h
    echo '#include "body.h"' >中文/slave.c
    builds 中文/slave.c
done

iconv -t UTF-16 slave.c >wide.c
builds wide.c

printf 'int a;\r\n\xc2\xa0int b;\r\nint c = missing;\r\n' >"a folder/wrong.c"
run sw5cc -slave -c "a folder/wrong.c"
expect_failure
expect_stderr "a folder/wrong.c:3:"
expect_lacks "$stderr" "<stdin>"
