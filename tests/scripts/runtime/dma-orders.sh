#!/bin/bash
# A kernel that skips its waits sees what each order of --dma promises.
. "$SWEMU_TESTS/harness/lib.sh"

build_program "$SWEMU_TESTS/data/runtime/orders"

# expect_order GET PUT OPTION...: the digits that the 64 cores show, as patterns.
expect_order() {
    run swemu run "${@:3}" ./program
    expect_status 0
    expect_equal "$(grep -cE "^(get $1|put $2|reply 0+|waited 1+)$" "$stdout")" 4
}

expect_order '0+' '1+'
expect_order '1+' '1+' --dma early
expect_order '0+' '2+' --dma late
expect_order '.*(01|10).*' '.*(12|21).*' --dma random --seed 5 --workers 1
cp "$stdout" five
run swemu run --dma random --seed 5 --workers 64 ./program
cmp "$stdout" five
run swemu run --dma random --seed 6 ./program
! cmp -s "$stdout" five || fail "another seed gives the same order"
