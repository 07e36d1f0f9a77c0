#!/bin/bash
# What flang's code could get wrong goes to gfortran, with a note that says why.
. "$SWEMU_TESTS/data/fortran/lib.sh"

cat >shared.f90 <<'END'
module shared
  type holder
    real, allocatable :: values(:)
  end type
  type(holder) :: one, other
  real, allocatable :: table(:)
end module
END
sw5f90 -host -c shared.f90

# declines LINES TEXT... ; the first of the lines is line 2.
declines() {
    printf 'subroutine kernel(x)\n%b\nend\n' "$1" >kernel.f90
    run sw5f90 -slave -c kernel.f90 "${flags[@]}"
    expect_status 0
    expect_stderr "note: compiled with gfortran"
    for text in "${@:2}"; do
        expect_stderr "$text"
    done
    nm kernel.o | grep -q " T slave_kernel_$"
}

flags=()
declines 'use shared\nallocate (table(3))' kernel.f90:3: "changes or passes on a pointer or allocatable"
declines 'use shared\none = other' "pointer or allocatable"
declines 'use shared\nx = sizeof(one)' "sizeof"
declines 'real, pointer :: x(:)\nx = 1' "kernel has a pointer or allocatable argument"
declines 'complex :: x(:)\nx = 1' "not integer, real or logical"
declines 'real, pointer :: p(:)\ncommon /c/ p, y\nx = y + p(1)' "pointer in a common block"
declines 'real, value, optional :: x\nif (present(x)) call f' "a value argument"
declines 'class(*) :: x\ncall f' "kernel has"
declines 'read *, x' kernel.f90:2: "input or output"
declines 'x = rand()' "rand"
flags=(-static-data)
declines 'x = 1' "-fno-automatic"
flags=()
SWEMU_FLANG=none declines 'x = 1' "install the package flang-"

# A saved source is not trusted once another compiler has rewritten the module.
printf 'subroutine kernel(x)\nuse shared\nx = table(1)\nend\n' >reader.f90
lowers reader.f90
sed -i 's/real, allocatable :: table/integer, allocatable :: table/' shared.f90
gfortran -c shared.f90
declines 'use shared\nx = table(1)' "the source of the module shared"
