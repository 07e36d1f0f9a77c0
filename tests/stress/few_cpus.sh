#!/bin/bash
# 64 ranks on two CPUs, and everything on one.
. "$SWEMU_TESTS/stress/lib.sh"

build_program "$SWEMU_TESTS/data/stress/random" -DWITH_MPI
kernels=$(size 2 100)
run taskset -c "$(first_cpus 2)" swemu run bsub -I -b -n 64 -cgsp 64 ./program "$STRESS_SEED" "$kernels"
expect_agreement $((64 * kernels))

run taskset -c "$(first_cpus 1)" swemu run bsub -I -b -n 3 -cgsp 64 ./program "$STRESS_SEED" "$kernels"
expect_agreement $((3 * kernels))
for workers in 1 4 64; do
    run taskset -c "$(first_cpus 1)" swemu run --workers "$workers" ./program "$STRESS_SEED" "$kernels"
    expect_agreement "$kernels"
done
