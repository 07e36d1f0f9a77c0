module helpers
contains
  subroutine apply(f, values)
    real*8, external :: f
    real*8 :: values(4)
    do i = 1, 4
      values(i) = f(values(i))
    end do
  end subroutine
end module
