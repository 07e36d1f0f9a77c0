#!/bin/bash
# A threadprivate directive counts in an included file, however it is included.
. "$SWEMU_TESTS/harness/lib.sh"

mkdir inc
cat >inc/outer.h <<'END'
      INCLUDE "inner.h"
END
echo '#include "outer.h"' >inc/by_cpp.h
cat >master.f90 <<'END'
program main
  include 'outer.h'
  external slave_kernel
  integer seen(64)
  common /shared/ seen
  call athread_init()
  call athread_spawn(slave_kernel, 0)
  call athread_join()
  print '(i0)', sum(seen)
end
END

# try SOURCE INCLUDE_LINE DIRECTIVE
try() {
    printf '      integer mine\r\n      common /local_state/ mine\r\n%b\r\n' "$3" >inc/inner.h
    cat >"$1" <<END
      subroutine kernel
$2
      integer seen(64), athread_get_id
      common /shared/ seen
      mine = athread_get_id(-1)
      call athread_syn(2, 65535)
      seen(athread_get_id(-1) + 1) = mine
      end
END
    sw5f90 -slave -Iinc -c "$1" -o slave.o
    [ -e master.o ] || sw5f90 -host -Iinc -c master.f90
    sw5f90 -hybrid master.o slave.o -o program
    expect_equal "$(./program)" 2016
}
# shellcheck disable=SC2016
{
    try free.f90 "include 'outer.h'" '!$omp threadprivate(/local_state/)'
    try free.F90 '#include "by_cpp.h"' '!$omp &\r\n  !$omp& threadprivate(/local_state/)'
    try fixed.f "      include 'outer.h'" 'C$OMP THREADPRIVATE\r\nC$OMP1(/LOCAL_STATE/)'
    try fixed.F '#include "inner.h"' '*$omp threadprivate (/local_state/)'
}
