# shellcheck shell=bash

# expect_json FILE EXPRESSION...: each Python expression must hold. In it, `all_of` is the whole file, and each
# kernel of a report goes by its name.
expect_json() {
    python3 - "$@" <<'END' || fail "in $1"
import json, sys
whole = json.load(open(sys.argv[1]))
names = {kernel["name"]: kernel for kernel in whole.get("kernels", [])}
names.update(all_of=whole, cycles=lambda kernel: kernel["estimates"]["cycles"],
             advice=lambda kernel: [item["kind"] for item in kernel["advice"]])
for expression in sys.argv[2:]:
    if not eval(expression, names):
        sys.exit(f"this does not hold: {expression}")
END
}

# expect_refusal MESSAGE OPTION...: swemu profile refuses the options before it runs its command.
expect_refusal() {
    run swemu profile "${@:2}" touch ran
    expect_status 2
    expect_stderr "$1"
    [ ! -e ran ] || fail "the command ran"
}
