#!/bin/bash
# MUTATION_SEED tries another seed.
. "$SWEMU_TESTS/harness/lib.sh"
python3 "$SWEMU_TESTS/data/check/mutants.py" "${MUTATION_SEED:-1}"
