! The test compiles this file with each compiler in turn, so calls cross between them.
module tools
  implicit none
contains
  real(8) function weigh(x, scale, offsets)
    real(8), intent(in) :: x(:, :)
    integer, intent(in), optional :: scale, offsets(0:)
    integer :: j
    weigh = 0
    do j = 1, size(x, 2)
      weigh = weigh + j * sum(x(:, j)) + x(1, j)
    end do
    if (present(scale) .and. scale > 1) weigh = weigh * scale
    if (present(offsets)) weigh = weigh + offsets(0) + 10 * ubound(offsets, 1)
    weigh = weigh + sum(doubled(size(x, 1)))
  contains
    function doubled(n)
      integer :: n, doubled(2)
      doubled = [n, 2 * j]
    end function
  end function

  subroutine flip(flags)
    logical :: flags(:)
    flags = .not. flags
  end subroutine

  integer function by_value(n)
    integer, value :: n
    n = n + 1
    by_value = n
  end function
end module

complex function turned(z)
  complex z
  turned = z * (0, 1)
end

double complex function halved(z)
  double complex z
  halved = z / (2, 0)
end

character(6) function labelled(first, n, second)
  character(*) first, second
  labelled = first(1:n) // second
end

logical function is_odd(n)
  is_odd = mod(n, 2) == 1
end

subroutine choose(n, *)
  if (n > 0) return 1
end

subroutine apply(f, x)
  real(8), external :: f
  real(8) x
  x = f(x)
end
