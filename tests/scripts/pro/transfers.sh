#!/bin/bash
# Every form of DMA and RMA puts its data and its replies where a scalar model does, in every order and mode.
. "$SWEMU_TESTS/harness/lib.sh"

build_program "$SWEMU_TESTS/data/pro/transfers" -O2
while read -r rounds options; do
    read -ra words <<<"$options"
    run swemu "${words[@]}" bsub -I -b -n 1 -cgsp 64 ./program "$rounds"
    expect_status 0
    expect_stdout "$rounds rounds agree"
done <<'END'
30 run
30 run --dma early
30 run --dma late
30 run --dma random --seed 5
30 run --dma random --workers 1
6 run --dma late --workers 64
6 check --werror
6 check --werror --dma late
6 profile
6 profile --dma random
END
