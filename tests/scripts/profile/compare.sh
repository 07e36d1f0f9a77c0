#!/bin/bash
# --compare says what has changed in each kernel, follows lines that an edit has moved, and refuses bad files.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/scripts/profile/json.bash"

cp -R "$SWEMU_TESTS/data/profile/growing" source
build_program source
swemu profile --json old.json --save-baseline baseline.json ./program 1 1024 2>/dev/null

run swemu profile --compare old.json --json same.json ./program 1 1024
expect_status 0
grep -qE '^kernel fetch: [0-9.]+ us, as before$' "$stderr" || fail "the kernel has changed"
expect_lacks "$stderr" " -> "
expect_json same.json 'fetch["before"]["cycles"] == cycles(fetch) and fetch["before"]["lines"] == []'

# Two more lines at the top, larger transfers, and another name for the program.
sed -i -e '1i /* tuned */\n' -e 's/buffer\[32\]/buffer[256]/' source/slave.c
build_program source
mv program tuned
cp old.json renewed.json
run swemu profile --compare renewed.json --json renewed.json ./tuned 1 1024
expect_status 0
expect_stderr "dma gets: 2,048 -> 256 (-87.5%)"
expect_stderr "DMA wait: "
expect_stderr "lines    slave.c:16: "
expect_lacks "$stderr" "gone"
old_cycles=$(python3 -c 'import json; print(json.load(open("old.json"))["kernels"][0]["estimates"]["cycles"])')
expect_json renewed.json "fetch['before']['cycles'] == $old_cycles > cycles(fetch)" \
    'fetch["before"]["lines"][0]["text"].startswith("while (reply != 1)")' \
    'abs(fetch["before"]["lines"][0]["before_cycles"] / fetch["before"]["split_cycles"]["dma_wait"] - 1) < 0.1' \
    'abs(fetch["before"]["lines"][0]["cycles"] / fetch["estimates"]["split_cycles"]["dma_wait"] - 1) < 0.1'

sed 's/"text": "while/"text": "until/' old.json >edited.json
run swemu profile --compare edited.json ./tuned 1 1024
expect_stderr "slave.c:14 (gone): "
expect_stderr "| until (reply != 1)"

sed 's/"name": "fetch"/"name": "older\\u001b"/' old.json >other.json
run swemu profile --compare other.json ./tuned 1 1024
expect_stderr "kernel fetch: new, "
expect_stderr "kernel older?: gone, was "

# The first release's report has no text in its lines, and a baseline has only the totals.
run swemu profile --compare "$SWEMU_TESTS/data/profile/report-1.json" ./tuned 1 1024
expect_status 0
expect_stderr "dma gets: 2,048 -> 256"
expect_stderr "lines are matched by number"
sed 's/"model": [0-9]*/"model": 0/' baseline.json >older.json
run swemu profile --compare older.json ./tuned 2 1024
expect_status 0
expect_stderr "calls: 1 -> 2"
expect_stderr "The timing model has changed since that file was saved"
{ printf '\357\273\277' && sed 's/$/\r/' old.json; } >windows.json
run swemu profile --compare windows.json ./tuned 1 1024
expect_stderr "dma gets: 2,048 -> 256"

expect_refusal "cannot read the earlier report absent.json" --compare absent.json
expect_refusal "is not JSON" --compare slave.c
echo '{"traceEvents": []}' >trace.json
expect_refusal "not a file that --json or --save-baseline wrote" --compare trace.json
sed 's/"version": 1/"version": 2/' old.json >bad.json
expect_refusal "needs a newer swemu" --compare bad.json
expect_refusal "--compare names it too" --compare old.json --html old.json
expect_refusal "--compare names it too" --compare baseline.json --json baseline.json

# A report with values replaced at random is either compared or refused.
python3 - <<'END'
import json, random, subprocess
random.seed(1)
ODD = [None, -1, 0, 2**63 - 1, 1e300, 1e-300, "text", [], {}, [[]]]

def spoil(value):
    if random.random() < 0.03:
        return random.choice(ODD)
    if isinstance(value, dict):
        return {key: spoil(item) for key, item in value.items()}
    return [spoil(item) for item in value] if isinstance(value, list) else value

statuses = set()
for _ in range(30):
    with open("spoiled.json", "w") as file:
        json.dump(spoil(json.load(open("old.json"))), file)
    command = ["swemu", "profile", "--compare", "spoiled.json", "--json", "out.json", "./tuned", "1", "256"]
    statuses.add(subprocess.run(command, capture_output=True).returncode)
assert statuses == {0, 2}, statuses
END
