#!/bin/bash
# The first example under Valgrind, which must find nothing.
. "$SWEMU_TESTS/stress/lib.sh"

command -v valgrind >/dev/null || skip "valgrind is not installed"

# Valgrind does not know AVX-512.
if grep -qw avx512f /proc/cpuinfo; then
    export SWEMU_ARCH=x86-64-v3
fi

cp -R "$SWEMU_SOURCE/examples/first" .
make -s -C first
run valgrind -q --error-exitcode=9 first/example
expect_status 0
expect_stdout "the results agree"

[ -n "${STRESS_LONG-}" ] || exit 0
build_program "$SWEMU_TESTS/data/stress/random"
run valgrind -q --error-exitcode=9 ./program "$STRESS_SEED" 100
expect_agreement 100
