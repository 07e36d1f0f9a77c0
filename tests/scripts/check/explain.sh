#!/bin/bash
# Every example of swemu explain does what it says: the wrong one is reported as its kind, and its mend is clean.
# timeout: 240
. "$SWEMU_TESTS/harness/lib.sh"

mapfile -t kinds < <(swemu explain | sed -n '/^Advice/q; s/^  \([a-z][a-z-]*\) .*/\1/p')
expect_equal "${#kinds[@]}" "$(grep -c '^KIND(' "$SWEMU_SOURCE/abi/kind_table.h")"

cat >slave.c <<'END'
#include <dma.h>
#include <ldm_malloc.h>
#include <simd.h>
#include <slave.h>
#include <stdlib.h>
#include <string.h>
extern double a[64][256], b[64][256], total;
__thread_local double tile[256], result;
void fill(void) { b[_MYID][0] = 1; }
void copy(double *row) {
    volatile int reply = 0;
    athread_get(PE_MODE, row, tile, sizeof tile, &reply, 0, 0, 0);
    while (reply != 1);
}
void locate(double **address) { result = 1; if (_MYID == 0) *address = &result; }
END
cat >master.c <<'END'
#include <athread.h>
double a[64][256], b[64][256], total;
void slave_fill(void), slave_copy(void), slave_locate(void);
void start_copy(void) { double row[256] = {0}; athread_spawn(copy, row); }
END
printf '#include <crts.h>\n__thread_local double tile[256];\n' >pro.c
choice=
for kind in "${kinds[@]}"; do
    run swemu explain "$kind"
    expect_status 0
    for heading in Wrong Mended; do
        name=${heading}_${kind//-/_}
        lines=$(sed -n "/^$heading:/,/^\$/{/^ /p}" "$stdout")
        [ -n "$lines" ] || fail "$kind has no example"
        if grep -q "are kernels" "$stdout"; then
            printf 'void %s(void) {\nint id = _MYID;\nvolatile int reply = 0;\n{\n%s\n}}\n' "$name" "$lines" >>slave.c
            printf 'void slave_%s(void);\nvoid %s(void) { athread_spawn(%s, 0); athread_join(); }\n' \
                "$name" "$name" "$name" >>master.c
        elif grep -q "are the SW26010-Pro's kernels" "$stdout"; then
            printf 'void %s(void) {\nint id = _MYID;\nvolatile int reply = 0;\n%s\n}\n' "$name" "$lines" >>pro.c
            printf '#include <crts.h>\nvoid slave_%s(void);\nint main(void) { athread_spawn(%s, 0); return athread_join(); }\n' \
                "$name" "$name" >"$name.c"
            continue
        elif grep -q "are the master's" "$stdout"; then
            printf 'void %s(void) {\n%s\n}\n' "$name" "$lines" >>master.c
        else
            continue
        fi
        choice+="if (!strcmp(argv[1], \"$name\")) { $name(); $name(); return 0; }"$'\n'
    done
done
printf 'int main(int argc, char **argv) {\nathread_init();\n%sreturn 3;\n}\n' "$choice" >>master.c
sw5cc -host -c master.c
sw5cc -slave -msimd -c slave.c
sw5cc -hybrid master.o slave.o -o program
swgcc -mslave -c pro.c

check_example() {
    local program=./program
    if [ -f "$2.c" ]; then
        program=./$2
        swgcc -mhybrid "$2.c" pro.o -o "$program"
    fi
    run swemu check --werror --timeout "$1" "$program" "$2"
}

for kind in "${kinds[@]}"; do
    [ "$kind" != unchecked ] || continue # unchecked.sh has it
    limit=60
    [ "$kind" != timeout ] || limit=1
    check_example "$limit" "Wrong_${kind//-/_}"
    expect_status 1
    expect_stderr "[$kind]"
    check_example 60 "Mended_${kind//-/_}"
    expect_status 0
done

run swemu explain "[race]"
expect_stdout "race (error)"
run swemu explain rase
expect_status 2
expect_stderr "unknown kind 'rase'"
