#!/bin/bash
# What a region does to the slaves' own copies of variables is gone after it.
. "$SWEMU_TESTS/harness/lib.sh"

cat >copies.c <<'END'
#include <stdio.h>
static const int weight[2] = {1, 2};
int main(void)
{
    register int t = 7;
    int i, j, sum = 0, in[4] = {1, 2, 3, 4}, both[4] = {0}, out[4], *p = out;
#ifdef NESTED
    int nested(void) { return 0; }
#endif
#pragma acc parallel loop local(t, p) copyin(in, both, weight, sum) copyout(both, out) reduction(+:sum)
    for (i = 0; i < 4; i++)
#pragma acc loop private(t)
        for (j = 0; j < 1; j++)
            if (i < 0)
                t = 0;
            else {
                t = in[i] *= weight[1];
                p = &out[i];
                sum += both[i] = *p = t;
            }
    printf("%d %d %d %d %d %d %d\n", t, in[3], both[3], out[3], *p, sum, __LINE__);
    return 0;
}
END
for compiler in swacc "swaCC -x c++" "swacc -DNESTED"; do
    $compiler copies.c -o program
    expect_equal "$(./program)" "7 4 8 8 2 20 21"
done

cat >pointer.c <<'END'
void clear(int *data)
{
    int i;
#pragma acc parallel loop copyin(data)
    for (i = 0; i < 4; i++)
        data[i] = 0;
}
END
run swacc -c pointer.c
expect_status 1
expect_stderr "pointer.c:4:"
expect_stderr "through the pointer in data"

cat >free.F90 <<'END'
program copies
  integer :: i, t = 7, a(8) = 1, b(4)
  call work(a(1:8:2))
  print '(i0,1x,i0,1x,i0)', t, sum(a), sum(b)
contains
  subroutine work(x)
    integer :: x(:)
    !$ACC PARALLEL LOOP LOCAL(T) &
    !$ACC COPYIN(x(i)) copyout(b)
    do i = 1, 4
      t = i
      x(i) = x(i) + t
      b(i) = x(i)
    end do
  end subroutine
end
END
cat >fixed.f <<'END'
      integer t, a(8), b(4)
      data t, a /7, 8*1/
c$acc parallel local(t)
c$acc& copyin(a)
c$acc loop private(t)
      do 10 i = 1, 4
      t = i
      a(i) = a(i) + t
   10 b(i) =
     &  a(i)
c$acc end parallel
      print '(i0,1x,i0,1x,i0)', t, sum(a), sum(b)
      end
END
for file in free.F90 fixed.f; do
    swafort "$file" -o program
    expect_equal "$(./program)" "7 8 14"
done

cat >unsized.f90 <<'END'
subroutine clear(a)
  real a(*)
  !$acc parallel loop copyin(a)
  do i = 1, 4
    a(i) = 0
  end do
end
END
run swafort -c unsized.f90
expect_status 1
expect_stderr "unsized.f90:3:"
expect_stderr "assumed-size"
