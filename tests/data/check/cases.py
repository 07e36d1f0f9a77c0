"""cases.py FILE [CASE...]: checks the faulty and the mended build of each case in FILE. See cases.h.

CASE_FLAGS holds more flags for the compiler. With CASE_CHIP=sw26010pro it builds for that chip, and with
CASE_LANGUAGE=c++ too, the slave side as C++."""
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
IS_PRO = os.environ.get("CASE_CHIP") == "sw26010pro"


def build(source, program, *flags):
    flags = ["-msimd", "-w", "-I", HERE, *os.environ.get("CASE_FLAGS", "").split(), *flags]
    compiler, option = ("swgcc", "-m") if IS_PRO else ("sw5cc", "-")
    commands = {"host": [compiler, "-std=gnu99"], "slave": [compiler, "-std=gnu99"]}
    if os.environ.get("CASE_LANGUAGE") == "c++":
        commands["slave"] = ["swg++", "-x", "c++"]
    if not Path("main.o").exists():
        subprocess.run([*commands["host"], f"{option}host", *flags, "-c", HERE / "main.c"], check=True)
    objects = ["main.o"]
    for side in ["slave", "host"] if "MASTER(" in source.read_text() else ["slave"]:
        objects.append(f"{side}.o")
        subprocess.run([*commands[side], f"{option}{side}", *flags, "-c", source, "-o", objects[-1]], check=True)
    subprocess.run([commands["slave"][0], f"{option}hybrid", *objects, "-o", program], check=True)


def check(program, case, *options):
    run = subprocess.run(["swemu", "check", "--timeout", "60", "--format", "json", "--output", "report.json",
                          *options, program, case], capture_output=True, text=True)
    return run, json.loads(Path("report.json").read_text())["findings"]


def expectations(source):
    """The comments of each case, and of the helpers that stand before it."""
    cases, pending, case = defaultdict(list), [], None
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if start := re.match(r"(?:KERNEL|MASTER)\((\w+)\)", line):
            case = start[1]
            cases[case] += pending
            pending = []
        elif line.startswith("static"):
            case = None
        if comment := re.search(r"// (note|error|warning) ?(\S*) ?(.*)", line):
            (cases[case] if case else pending).append((number, *comment.groups()))
    return cases


def differences(findings, wanted):
    found = {(finding["line"], finding["severity"], finding["kind"]): finding["message"] for finding in findings}
    notes = {note["line"] for finding in findings for note in finding["notes"]}
    for line, severity, kind, text in wanted:
        if severity == "note":
            if line not in notes:
                yield f"no note on line {line}"
        elif (line, severity, kind) not in found or text not in found.pop((line, severity, kind)):
            yield f"no {severity} {kind} with '{text}' on line {line}"
    for line, severity, kind in found:
        yield f"unexpected {severity} {kind} on line {line}"


def main():
    source = Path(sys.argv[1])
    cases = expectations(source)
    build(source, "faulty")
    build(source, "mended", "-DMENDED=1")
    failed = not cases
    for case in sys.argv[2:] or cases:
        for program, wanted in [("./faulty", cases[case])] * bool(cases[case]) + [("./mended", [])]:
            run, findings = check(program, case)
            problems = list(differences(findings, wanted))
            if run.returncode != any(severity == "error" for _, severity, _, _ in wanted):
                problems.append(f"status {run.returncode}")
            if "check: incomplete (the checker" in run.stderr and not wanted:
                problems.append("the check is incomplete")
            if problems:
                print(f"FAILED: {program} {case}:", "; ".join(problems), f"\n{run.stderr}", file=sys.stderr)
                failed = True
    return failed


if __name__ == "__main__":
    sys.exit(main())
