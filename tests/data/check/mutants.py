"""mutants.py SEED: takes one wait or barrier at a time out of correct.c, or on the SW26010-Pro out of
correct_rma.c. The checker must catch each mutant.

The seed chooses each kernel's tile size, storage and way of waiting, and the order of its transfers."""
import random
import re
import sys
from pathlib import Path

sys.dont_write_bytecode = True
from cases import HERE, IS_PRO, build, check  # noqa: E402

STORAGE = ["", "static __thread_local"]
WAITS = ["while ((word) != (count))", "while ((word) < (count))", "dma_wait(&(word), count)",
         "athread_wait(&(word), count)"]
if IS_PRO:
    WAITS = ["while ((word) < (count))", "CRTS_rma_wait_value(&(word), count)"]
ORDERS = ["default", "early", "late", "random"]
# A hang or a crash would show without the checker.
CAUGHT = {"dma-not-waited", "dma-overlap", "dma-reply-cleared", "dma-never-waited", "race", "broadcast-race",
          "reply-reset"}


def main():
    seed = sys.argv[1]
    chance = random.Random(seed)
    head, *kernels = re.split(r"^(?=KERNEL)", (HERE / ("correct_rma.c" if IS_PRO else "correct.c")).read_text(), flags=re.M)
    text, runs = head, []
    for kernel in kernels:
        name = re.match(r"KERNEL\((\w+)", kernel)[1]
        text += (f"#undef TILE\n#undef LOCAL\n#undef AWAIT\n#define TILE {chance.choice([8, 16, 32, 64])}\n"
                 f"#define LOCAL {chance.choice(STORAGE)}\n#define AWAIT(word, count) {chance.choice(WAITS)}\n")
        text += kernel
        runs.append((name, None))
        for number, line in enumerate(re.finditer(r"^ *(A?WAIT|BARRIER|athread_syn|CRTS_ssync_\w+)\(.*;$", kernel, flags=re.M)):
            mutant = f"{name}_{number}"
            text += (kernel[:line.start()] + kernel[line.end():]).replace(name, mutant, 1)
            runs.append((mutant, line[0].strip()))
    Path("mutants.c").write_text(text)
    build(Path("mutants.c"), "mutants")

    failures = 0
    for name, removed in runs:
        order = chance.choice(ORDERS)
        run, findings = check("./mutants", name, "--dma", order, "--seed", seed)
        caught = any(finding["kind"] in CAUGHT and finding["severity"] == "error" for finding in findings)
        if not (caught and run.returncode == 1 if removed else not findings and run.returncode == 0):
            print(f"FAILED: seed {seed}, --dma {order}: {name} without {removed}\n{run.stderr}", file=sys.stderr)
            failures += 1
    print(f"{len(kernels)} kernels, {len(runs) - len(kernels)} mutants, {failures} failures")
    return failures > 0 or len(runs) < 3 * len(kernels)


if __name__ == "__main__":
    sys.exit(main())
