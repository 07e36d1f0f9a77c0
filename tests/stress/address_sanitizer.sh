#!/bin/bash
# The runtime under ASan and UBSan.
. "$SWEMU_TESTS/stress/lib.sh"

# The checker's tables are reached only from mappings of its own, in which LeakSanitizer does not look.
echo 'leak:/check/' >leaks
LSAN_OPTIONS=suppressions=$PWD/leaks test_sanitized asan address,undefined
