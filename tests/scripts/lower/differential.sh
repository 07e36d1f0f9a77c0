#!/bin/bash
# Random kernels that lean on what C leaves undefined print the same under every verb, at -O2 and at -O0, as a
# plain model that GCC compiles without optimising. SEEDS="1 2 3" tries other kernels.
# shellcheck source=tests/harness/lib.sh
. "$SWEMU_TESTS/harness/lib.sh"

for seed in ${SEEDS:-1}; do
    cd "$(mktemp -d -p "$TEST_SCRATCH")"
    mkdir source
    python3 "$SWEMU_TESTS/scripts/lower/random_kernels.py" "$seed" source
    gcc -O0 -fwrapv -fno-strict-aliasing -w source/model.c -o model
    ./model >expected
    for level in -O2 -O0; do
        build_program source "$level" -w
        for verb in run check profile; do
            run swemu "$verb" bsub -I -b -n 1 -cgsp 64 ./program
            expect_status 0
            diff expected "$stdout" >&2 || fail "seed $seed differs from the model at $level under $verb"
        done
    done
done
