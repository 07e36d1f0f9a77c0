"""drop_waits.py SOURCE: rewrites a slave's source so that the variable dropped_line chooses one wait or barrier
to leave out. It prints the line and the function of each one.

A comment "not for order: REASON" marks a wait or barrier without which the program is still right."""
import re
import sys
from pathlib import Path

CALL = r"(?:CRTS|athread)_(?:ssync\w*|\w*wait\w*|\w*barrier)\("
WAITS = [
    rf"(?:call )?{CALL}",
    rf"[^;?]*\? {CALL}",
    r"__builtin_sw_slave_athread_dma\(\w+, DMA_BARRIER",
    r'(?:__)?asm(?:__)? volatile\("syn[rcp] ',
    # A loop with an empty body, or one that only fetches what its condition tests.
    r"while \(.*\)(?:;| \{(?: /\*.*)?\n *\})",
    r"while \(!?([\w.]+).*\)(?: \{\n *CRTS_rma_get\(&| )\1\b",
]
STATEMENT = re.compile(rf"^ *(?:case \w+: |default: )?(?=\S)(?={'|'.join(WAITS)})", re.M | re.I)
BRANCH_BACK = re.compile(r"b(?:eq|ne) [$%]\d+, 1b")


def main():
    source = Path(sys.argv[1])
    text = source.read_text()
    lines = text.splitlines()
    is_fortran = source.suffix == ".f90"
    insertions = {found.end(): "" for found in STATEMENT.finditer(text)}
    for found in BRANCH_BACK.finditer(text):
        start = list(re.finditer(r"\b(?:__)?asm", text[:found.start()]))[-1].start()
        statement = text[start:text.index(");\n", found.end()) + 2]
        insertions[start] = BRANCH_BACK.sub("", statement).replace("\n", " ")

    seen = set()
    for at, replacement in sorted(insertions.items(), reverse=True):
        line = text.count("\n", 0, at) + 1
        seen.add(line)
        if is_fortran:
            guard = f"if (dropped() /= {line}) "
        else:
            guard = f"if (dropped_line == {line}) {{ {replacement} }} else "
        text = text[:at] + guard + text[at:]
    if is_fortran:
        text = text.replace("implicit none", "implicit none; integer, external :: dropped")
    else:
        text = "extern int dropped_line;\n#line 1\n" + text
    source.write_text(text)

    function = None
    for line, words in enumerate(lines, 1):
        if start := re.match(r"\w.*?(\w+)\(", words):
            function = start[1]
        if line in seen:
            print(line, function, "optional" if "not for order:" in words else "needed")
        elif re.search(CALL, words, re.I) and "CASE(" not in words:
            sys.exit(f"{source}:{line}: cannot drop this call")


if __name__ == "__main__":
    main()
