#!/bin/bash
# Large tentative arrays stay apart after a partial link, of which the OpenACC compilers make one too.
. "$SWEMU_TESTS/harness/lib.sh"

cat >arrays.c <<'END'
#include <stdio.h>
int first[100000], second[100000];
int main(int count, char **words)
{
    int i;
#pragma acc parallel loop
    for (i = 0; i < 100000; i++) first[i] = 1, second[i] = 2;
    printf("%d %d\n", first[count], second[count]);
    return 0;
}
END
sw5cc -O0 -c arrays.c
sw5ld -r arrays.o -o joined.o
swacc -O0 -c arrays.c -o marked.o
for object in joined.o marked.o; do
    run sw5cc "$object" -o program
    expect_equal "$(cat "$stderr")" ""
    expect_equal "$(./program)" "1 2"
done
