#!/bin/bash
# Random programs of DMA, barriers and messages match a serial model, for every worker count and DMA order.
. "$SWEMU_TESTS/stress/lib.sh"

build_program "$SWEMU_TESTS/data/stress/random"
kernels=$(size 5 50)
for workers in $(size "1 2 7 64" "$(seq 64)"); do
    for order in default early late random; do
        run swemu run --workers "$workers" --dma "$order" --seed "$STRESS_SEED" \
            bsub -I -b -n 1 -cgsp 64 ./program "$STRESS_SEED" "$kernels"
        expect_agreement "$kernels"
    done
done

# They have no races, so the checker must find none.
for workers in 1 3; do
    run swemu check --workers "$workers" bsub -I -b -n 1 -cgsp 64 ./program "$STRESS_SEED" "$kernels"
    expect_agreement "$kernels"
done
