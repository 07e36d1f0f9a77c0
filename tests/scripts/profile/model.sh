#!/bin/bash
# The model's costs, as a program's own cycle counters show them; exact counts; and the same result in every run.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/scripts/profile/json.bash"

build_program "$SWEMU_TESTS/data/profile/model"
NOISE=a run swemu profile --json first.json bsub -I -b -n 1 ./program
expect_status 0
cp "$stdout" first.out

# expect_cycles KERNEL CORE LEAST MOST, for core 0 or 63
expect_cycles() {
    local cycles
    cycles=$(awk -v name="$1" -v column=$(($2 ? 3 : 2)) '$1 == name { print $column }' first.out)
    ((cycles >= $3 && cycles <= $4)) || fail "$1 took $cycles cycles on core $2, not $3 to $4"
}
expect_cycles chain 0 7000 7600
expect_cycles independent 0 2000 5500
expect_cycles divide 0 30000 35000
expect_cycles lone_load 0 220000 230000
expect_cycles barrier 0 7000 7700
expect_cycles flag 0 7000 10000
expect_cycles ping_pong 0 20000 28000
expect_cycles ticket 0 220 300
expect_cycles ticket 63 1500 2200
expect_cycles lone_get 0 1244 1350
expect_cycles hidden_get 0 7000 7700
expect_cycles crowded_get 0 1244 1350
expect_cycles crowded_get 63 28000 31000
expect_cycles dual_issue 0 10000 11100
expect_cycles single_issue 0 17000 18100
expect_cycles late_operand 0 34000 34100

line_of() {
    grep -nF "$2" "$1" | cut -d: -f1
}
expect_json first.json \
    'count["counts"]["flops"] == 64 * 1080 and count["counts"]["scalar_flops"] == 64 * 1000' \
    '[count["counts"][key] for key in ("dma_gets", "dma_get_bytes", "dma_blocks")] == [64, 64 * 1024, 64 * 16]' \
    "[(line['counts']['direct_loads'], line['counts']['direct_stores']) for line in count['lines']
      if line['line'] == $(line_of slave.c '/* direct */')] == [(64, 64)]" \
    'ping_pong["counts"]["messages"] == 2000 and barrier["counts"]["barriers"] == ticket["counts"]["atomics"] == 64' \
    "[late_operand['lines'][0][key] for key in ('file', 'line')] == ['slave_issue.S', $(line_of slave_issue.S vdivd)]" \
    'all(abs(sum(kernel["estimates"]["split_cycles"].values()) - cycles(kernel)) < 6 for kernel in all_of["kernels"])' \
    'anywhere["calls"] == 32' \
    "cycles(resident) <= $(sed -n 's/^master //p' "$stderr") < 2 * cycles(resident)"

for noise in bb ccc dddddddddddddddddddd; do
    NOISE=$noise run swemu profile --json again.json --workers ${#noise} bsub -I -b -n 1 ./program
    cmp "$stdout" first.out
    cmp again.json first.json
done

NOISE=a run swemu profile --json ranks.json bsub -I -b -n 3 ./program
expect_stderr "summed over 3 processes"
one=$(python3 -c 'import json; print(sum(k["estimates"]["cycles"] for k in json.load(open("first.json"))["kernels"]
                                        if k["name"] == "anywhere"))')
expect_json ranks.json 'count["counts"]["flops"] == 3 * 64 * 1080' \
    "anywhere['ranks'] == [{'rank': rank, 'cycles': $one} for rank in range(3)]"
