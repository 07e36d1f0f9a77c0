#!/bin/bash
# JSON, JUnit and SARIF, from a source whose path and lines hold bytes that none of them allows.
. "$SWEMU_TESTS/harness/lib.sh"

folder=$'a "b" <&> %41 \\ \xff\xfe \x01\x1b[2J \xe4\xb8\xad'
mkdir "$folder"
cp "$SWEMU_TESTS/data/check/job/master.c" .
LC_ALL=C sed $'12s|$| /* ]]> <x> \xff \x02 \xef\xbf\xbf \xed\xa0\x80 */|' "$SWEMU_TESTS/data/check/job/slave.c" >"$folder/slave.c"
sw5cc -host -c master.c
sw5cc -slave -c "$folder/slave.c"
sw5cc -hybrid master.o slave.o -o program

for format in text json junit sarif; do
    run swemu check --format "$format" --output "found.$format" ./program error,warning
    expect_status 1
    expect_stderr "1 error, 1 warning"
    expect_lacks "$stderr" $'\033'
    swemu check --format "$format" --output "clean.$format" ./program nothing
done
cmp found.text "$stderr"
swemu check --timeout 1 --format sarif --output stuck.sarif ./program endless || true
swemu check --format sarif --output nothing.sarif true
mkdir elsewhere
(cd elsewhere && swemu check --format junit --output ../outside.junit ../program error) || true
swemu check --format json sh -c './program warning >/dev/null' >piped.json

# A second checkout, in a folder of another name and depth.
mkdir -p "second/checkout/$folder"
cp master.c second/checkout
cp "$folder/slave.c" "second/checkout/$folder"
(
    cd second/checkout
    sw5cc -host -c "$PWD/master.c"
    sw5cc -slave -c "$PWD/$folder/slave.c"
    sw5cc -hybrid master.o slave.o -o program
    swemu check --format junit --output ../../second.junit "$PWD/program" error,warning || true
)

python3 - <<'END'
import json, os, urllib.parse
import xml.etree.ElementTree as xml

def load(name):
    return json.loads(open(name, "rb").read().decode("utf-8"))

report = load("found.json")
error, warning = report["findings"]
assert report["version"] == 1
assert (error["kind"], error["severity"], error["line"]) == ("dma-not-waited", "error", 12), error
assert error["file"].endswith("\u4e2d/slave.c") and error["function"] == "read_early"
assert error["ranks"] == [0] and error["cores"] == list(range(64)) and error["notes"][0]["line"] == 11
assert (warning["kind"], warning["severity"]) == ("same-value-store", "warning")
assert report["summary"] == {"errors": 1, "warnings": 1, "suppressed": 0, "peak_ldm_bytes": 80, "processes": 1,
                             "processes_cut_short": 0, "command_status": 0, "incomplete": None}
assert load("clean.json")["findings"] == [] and len(load("piped.json")["findings"]) == 1

suite = xml.parse("found.junit").find("testsuite")
assert (suite.get("tests"), suite.get("failures")) == ("3", "1") and len(suite) == 3
failure, = suite.iter("failure")
assert failure.get("type") == "dma-not-waited" and "]]> <x>" in failure.text
assert suite[0].get("name").startswith('a "b"') and suite[0].get("name").endswith("/slave.c:12")
names = [[(case.get("classname"), case.get("name")) for case in xml.parse(report).iter("testcase")]
         for report in ("found.junit", "second.junit")]
assert names[0] == names[1], names
assert xml.parse("outside.junit").find("testsuite")[0].get("name") == "slave.c:12"
suite = xml.parse("clean.junit").find("testsuite")
assert (suite.get("tests"), suite.get("failures")) == ("1", "0") and len(suite) == 1

run, = load("found.sarif")["runs"]
result = run["results"][0]
assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "dma-not-waited"
assert [each["level"] for each in run["results"]] == ["error", "warning"]
place = result["locations"][0]["physicalLocation"]
uri = place["artifactLocation"]["uri"]
assert uri == urllib.parse.quote(urllib.parse.unquote_to_bytes(uri)) and not uri.startswith("/"), uri
assert os.path.isfile(urllib.parse.unquote_to_bytes(uri)) and place["region"]["startLine"] == 12
assert result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 11
assert load("clean.sarif")["runs"][0]["results"] == []

# GitHub wants a file and a line in every location, even if the finding has none.
for name, wanted in ("stuck.sarif", ("master.c", "slave.c")), ("nothing.sarif", "."):
    result = load(name)["runs"][0]["results"][-1]
    for location in [result["locations"][0]] + result["relatedLocations"]:
        place = location["physicalLocation"]
        assert place["artifactLocation"]["uri"].endswith(wanted) and place["region"]["startLine"] > 0, place
END

# A GBK line is quoted in UTF-8, and a long one is cut between two characters.
for padding in "" " "; do
    sed "12s|\$| /*$padding $(printf '从核%.0s' {1..40}) */|" "$SWEMU_TESTS/data/check/job/slave.c" |
        iconv -f UTF-8 -t GBK >"$folder/slave.c"
    run swemu check ./program error
    grep -Eq '^ +12 \|.* 从核(从|核)*$' "$stderr" || fail "the GBK comment is not legible"
done

# A bad option is refused before the command runs.
for options in "--format yaml" "--output missing/report" "--output ."; do
    read -ra words <<<"$options"
    run swemu check "${words[@]}" touch ran
    expect_status 2
    expect_stderr "${words[1]}"
    [ ! -e ran ] || fail "the command ran"
done

# A report goes through a link, and a file that it replaces stays private.
echo old | tee private linked >/dev/null
chmod 600 private
ln linked hard
ln -s private soft
for name in private hard soft; do
    swemu check --output "$name" ./program nothing
    expect_contains "$name" "0 errors"
done
expect_contains linked "0 errors"
expect_equal "$(stat -c %a private) $(readlink soft)" "600 private"

run swemu check --format json --output /dev/full ./program nothing
expect_status 2
expect_stderr "cannot write the report to /dev/full"
