#!/bin/bash
# The tables of docs/findings.md are those of abi/kind_table.h. The diff of a failure is the mend.
. "$SWEMU_TESTS/harness/lib.sh"

cat >table.c <<'END'
#include <stdio.h>
int main(void)
{
#define KIND(id, name, severity, message, rule) printf("%s\t| `%s` | %s |\n", #severity, name, rule);
#include "abi/kind_table.h"
}
END
gcc -I "$SWEMU_SOURCE" table.c -o table
for section in Errors:ERROR Warnings:WARNING Faults:FAULT; do
    ./table | sed -n "s/^${section#*:}\t//p" >rows
    [ -s rows ] || fail "there is no kind of severity ${section#*:}"
    sed -n "/^## ${section%:*}\$/,/^## /{/^| \`/p}" "$SWEMU_SOURCE/docs/findings.md" | diff -u - rows
done
