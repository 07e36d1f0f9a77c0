#!/bin/bash
. "$SWEMU_TESTS/harness/lib.sh"
python3 "$SWEMU_TESTS/data/check/cases.py" "$SWEMU_TESTS/data/check/kernels/objects.c"
