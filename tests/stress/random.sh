#!/bin/bash
# Random programs of DMA, barriers and messages match a serial model, for every worker count and DMA order.
. "$SWEMU_TESTS/stress/lib.sh"

build_program "$SWEMU_TESTS/data/stress/random"
kernels=$(size 5 50)
for workers in $(size "1 2 7 64" "$(seq 64)"); do
    for order in default early late random; do
        run swemu run --workers "$workers" --dma "$order" --seed "$STRESS_SEED" ./program "$STRESS_SEED" "$kernels"
        expect_agreement "$kernels"
    done
done

# Four core groups at once. The programs have no races, so the checker must find none.
for mode in run check profile; do
    for workers in $(size 2 "1 2 5 64"); do
        for order in $(size random "default early late random"); do
            run swemu "$mode" --workers "$workers" --dma "$order" --seed "$STRESS_SEED" \
                ./program "$STRESS_SEED" "$(size 2 20)" 4
            expect_agreement "$(size 8 80)"
        done
    done
done
