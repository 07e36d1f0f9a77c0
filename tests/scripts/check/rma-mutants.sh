#!/bin/bash
# MUTATION_SEED tries another seed.
. "$SWEMU_TESTS/harness/lib.sh"
CASE_CHIP=sw26010pro python3 "$SWEMU_TESTS/data/check/mutants.py" "${MUTATION_SEED:-1}"
