#!/bin/bash
# The runtime under TSan.
. "$SWEMU_TESTS/stress/lib.sh"

TSAN_OPTIONS=halt_on_error=1 test_sanitized tsan thread
