#!/bin/bash
# A run that produced nothing replaces no earlier report.
. "$SWEMU_TESTS/harness/lib.sh"

cat >master.c <<'END'
#include <athread.h>
extern SLAVE_FUN(kernel)();
int main(void)
{
    athread_init();
    athread_spawn(kernel, 0);
    return athread_join();
}
END
echo 'void kernel(void) {}' >slave.c
sw5cc -slave -c slave.c
sw5cc master.c slave.o -o program
mkdir reports
profile=(swemu profile --html reports/page --trace reports/trace --json reports/json --save-baseline reports/baseline)
check=(swemu check --format junit --output reports/junit)
"${profile[@]}" ./program
"${check[@]}" ./program
cp -R reports before

for command in ./mistyped false true; do
    run "${profile[@]}" $command
    expect_failure
    expect_stderr "reports/page still holds the earlier report"
    run "${check[@]}" $command
    expect_stderr "reports/junit still holds the earlier report"
    diff -r before reports
done

# A run that failed, but has something to show, does replace them.
echo old | tee reports/{page,junit} >/dev/null
run "${profile[@]}" sh -c './program; false'
run "${check[@]}" sh -c './program; false'
expect_contains reports/page kernel
expect_contains reports/junit "<testsuite"
