#!/bin/bash
# The model stays within its bounds on the STREAM runs from the machine.
. "$SWEMU_TESTS/harness/lib.sh"

run "$SWEMU_SOURCE/bench/model/run" "$SWEMU_BUILD" --quick
expect_status 0
expect_stdout "PE mode, held out"
