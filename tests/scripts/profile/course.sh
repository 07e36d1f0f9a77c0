#!/bin/bash
# Every step of the course runs plainly, under check and under profile, and shows what the tutorial says.
# timeout: 300
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/scripts/profile/json.bash"

tutorial=$SWEMU_SOURCE/docs/tutorial.md
cp -R "$SWEMU_SOURCE/examples/course/." .

run swemu run make 03-forgotten-wait
expect_failure
expect_stdout "triple: WRONG"
run swemu check make 03-forgotten-wait
expect_failure
expect_stderr "$(grep -F '[dma-not-waited]' "$tutorial")"
sed -i 's|/\* Something is missing here. \*/|while (replies != 1) {}|' 03-forgotten-wait/slave.c

for step in $(make -s list); do
    expect_contains "$tutorial" "make $step"
    for verb in run "check --werror" "profile --json $step.json"; do
        # shellcheck disable=SC2086
        run swemu $verb make "$step"
        expect_status 0
        expect_stdout ": right"
        expect_lacks "$stdout" WRONG
    done
done

# Each row of the tutorial's tables is a kernel, its time, and its first advice.
python3 - "$tutorial" ./*.json <<'END'
import json, re, sys
kernels = {kernel["name"]: kernel for path in sys.argv[2:] for kernel in json.load(open(path))["kernels"]}
rows = re.findall(r"^\| `(\w+)` \| ([\d,]+) \| `?([\w-]+)`? \|$", open(sys.argv[1]).read(), re.MULTILINE)
assert {row[0] for row in rows} == set(kernels) - {"triple"}, rows
for name, microseconds, advice in rows:
    modelled = kernels[name]["estimates"]["seconds"] * 1e6
    assert abs(modelled / int(microseconds.replace(",", "")) - 1) < 0.1, (name, modelled)
    assert [*(item["kind"] for item in kernels[name]["advice"]), "none"][0] == advice, (name, kernels[name]["advice"])
END
