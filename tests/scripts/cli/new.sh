#!/bin/bash
# The project that swemu new writes builds, runs, is tested, and is understood by clangd.
. "$SWEMU_TESTS/harness/lib.sh"

swemu new "my project/one"
cd "my project/one"

# The workflow's own steps.
sed -n 's/^ *- run: //p' .github/workflows/check.yml >"$TEST_SCRATCH/steps"
run bash -e "$TEST_SCRATCH/steps"
expect_status 0
expect_stdout "0 of 100000 results are wrong"
expect_stderr "[  PASSED  ] 2 test(s)."
expect_lacks "$stderr" "warning:"

printf '#include <simd.h>\n#include <slave.h>\n__thread_local doublev4 v;\nvoid f(void) { v = simd_getr(v) * 2.0; }\n' \
    >slave_vectors.c
for file in master.c slave.c slave_vectors.c; do
    run clangd --check="$file" --check-lines=1
    expect_stderr "All checks completed, 0 errors"
done

sed -i 's/y\[i\] += /y[i] -= /' slave.c
run swemu run make test
expect_failure
expect_stderr "FAILED"

run swemu new .
expect_status 2
expect_stderr "is not an empty folder"
expect_contains slave.c "y[i] -= "
run swemu new slave.c/below
expect_failure
expect_stderr "cannot make the folder 'slave.c/below'"
