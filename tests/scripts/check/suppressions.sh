#!/bin/bash
. "$SWEMU_TESTS/harness/lib.sh"
build_program "$SWEMU_TESTS/data/check/job"

run swemu check --werror --suppressions "$SWEMU_TESTS/data/check/version-1.suppressions" ./program error,warning
expect_status 0
expect_stderr "0 errors, 0 warnings, 2 suppressed"
expect_stderr "version-1.suppressions:6: note: this suppression matched nothing"
expect_lacks "$stderr" "suppressions:4:"

# try STATUS TEXT
try() {
    printf '%b' "$2" >list
    run swemu check --suppressions list ./program error
    expect_status "$1"
}

try 0 '\xef\xbb\xbfversion 1\r\n\tdma-not-waited\t./slave.c:10-12 \r\n'
try 0 'version 1\r# \xb2\xe2\xca\xd4 is GBK\rdma-not-waited slave.c'
try 0 '\xff\xfe*\0 \0*\0\r\0\n\0'
try 0 "* $PWD/*.c"
try 0 'dma-not-waited function:read_*'
try 1 ''
try 1 'race slave.c'
try 1 'dma-not-waited slave.c:11'
try 1 'dma-not-waited lave.c'
try 1 'dma-not-waited function:kernel'

# refused TEXT MESSAGE
refused() {
    try 2 "$1"
    expect_stderr "$2"
    expect_lacks "$stdout" "done"
}

refused '# one\r\nrase slave.c' "list:2: unknown kind 'rase'"
refused 'version 2' "not version '2'"
refused 'race' "list:1: the kind needs a place"
refused 'race slave.c:20-10' "'20-10' is not a line"
refused 'race slave.c:99999999999' "is not a line"
refused 'deadlock *' "cannot be suppressed"
refused 'r\0a\0c\0e\0' "NUL byte"

run swemu check --suppressions missing ./program error
expect_status 2
expect_stderr "missing"

echo 'race *' >list
run swemu check --suppressions list --output ./list ./program error
expect_status 2
expect_equal "$(cat list)" 'race *'
