#!/bin/bash
# OpenACC programs run on the master, and the compilers, check and profile each say so.
. "$SWEMU_TESTS/harness/lib.sh"

cat >squares.c <<'END'
long squares(int count)
{
    long sum = 0;
    int i;
#pragma acc parallel loop reduction(+:sum) packin(count) annotate(readonly=(count)) tile(SIZE)
    for (i = 0; i < count; i++)
        sum += i * i * SCALE;
    return sum;
}
END
sed s/squares/again/ squares.c >again.c
cat >main.c <<'END'
#include <stdio.h>
long squares(int), again(int);
int main(void) { printf("%ld\n", squares(10) + again(3)); return 0; }
END
note="swemu runs OpenACC regions on the master"
run swacc -Wall -O3 -priv -arrayAnalyse -ldmAnalyse -keep -HCFlags -DSCALE=2,-g -SCFlags -O1,-msimd \
    main.c squares.c again.c -lswacc_host -lswacc_slave -o program
expect_status 0
expect_stderr "squares.c: note: $note"
expect_equal "$(wc -l <"$stderr")" 1
expect_equal "$(./program)" 580

run swemu check bsub -I -b -n 2 -cgsp 64 ./program
expect_status 0
expect_stderr "the OpenACC regions of squares.c ran on the master, and were neither checked nor timed"
expect_stderr "0 errors, 2 warnings"
echo earlier | tee report.json >findings.txt
swemu check --output findings.txt ./program
expect_contains findings.txt "neither checked nor timed"
run swemu profile --json report.json ./program
expect_status 0
expect_stderr "regions of again.c ran on the master, and were neither checked nor timed"
expect_contains report.json "neither checked nor timed"

# A source without directives is ordinary, and objects link with those of the other compilers.
run swaCC -c main.c
expect_equal "$(cat "$stderr")" ""
swaCC -DSCALE=1 -c squares.c again.c
sw5CC main.o squares.o again.o -o program
run swemu check ./program
expect_stdout 290
expect_stderr "regions of again.c"

cat >largest.f90 <<'END'
program largest
  integer :: i, top = 0
  !$ACC PARALLEL LOOP local(i) &
  !$ACC reduction(max:top)
  do i = 1, 9
    top = max(top, i * (10 - i))
  end do
  print '(i0)', top
end
END
run swafort largest.f90 -o program
expect_stderr "$note"
run swemu check ./program
expect_stdout 25
expect_stderr "regions of largest.f90"
