subroutine in_fortran() bind(c)
  integer, volatile :: never
  never = 0
  do while (never == 0); end do ! in_fortran
end subroutine

! It ends only when the test does.
subroutine sums_in_fortran() bind(c)
  real(8), volatile :: total
  total = 0
  do while (total >= 0)
    total = total + 1
  end do
end subroutine
