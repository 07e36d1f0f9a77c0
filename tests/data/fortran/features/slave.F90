#define SHOW print *,
subroutine kernel(argument)
  use state
  implicit none
  type(patch) :: argument
  integer, external :: athread_get_id
  if (athread_get_id(-1) /= 0) return
  SHOW 'module', factor, primes(factor), MPI_PROC_NULL, go
  SHOW 'allocatable', lbound(field), ubound(field), field(0, 2, 1), allocated(field), allocated(never)
  SHOW 'pointer', shape(plane), plane, heights, associated(plane)
  SHOW 'types', points(3)%name, points(2)%at, particles(2)%name, particles(2)%charge
  SHOW 'components', argument%before, argument%count, argument%weights, argument%after, whole%depth
  SHOW 'nested', argument%next%depth(3, 2), lbound(patches(2)%depth), patches(2)%after, associated(whole%next)
  field(0, 2, 1) = -1
  heights(2) = -2
  argument%count = -3
  argument%weights(2) = -4
  patches(2)%depth(:, 1) = -5
  call calls
  call arrays(5)
  call output
  call old_style
end subroutine

subroutine calls
  use state
  use tools
  implicit none
  complex, external :: turned
  double complex, external :: halved
  character(6), external :: labelled
  logical, external :: is_odd
  real(8), external :: squared
  logical :: flags(5)
  real(8) :: x
  SHOW 'shapes', weigh(plane), weigh(field(:, 1:3:2, 0), 2), weigh(field(:, :, 1), offsets=primes(4:1:-2))
  flags = [.true., .false., .true., .true., .false.]
  call flip(flags(1::2))
  SHOW 'results', flags, turned((1., 2.)), halved((3d0, 5d0)), labelled('abcd', 2, 'xyz'), is_odd(3), by_value(factor)
  x = 3
  call apply(squared, x)
  call choose(1, *10)
  x = 0
10 SHOW 'procedures', x
end subroutine

real(8) function squared(x)
  real(8) x
  squared = x**2
end function

subroutine arrays(n)
  use state, only: point, points, plane
  implicit none
  integer :: n, i, k(n)
  real(8) :: a(n), m(2, 3), square(2, 2), empty(0)
  real(8), allocatable :: grown(:)
  real(8), target :: local(4)
  real(8), pointer :: view(:)
  type(point) :: copy
  character(5) :: names(2)
  a = [(i * 1.5d0, i=1, n)]
  k = nint(a)
  a(2:n) = a(1:n - 1)
  a(n:1:-1) = a
  m = plane
  square = matmul(m, transpose(m))
  SHOW 'assignment', a, square, matmul(a(1:2), m), matmul(m, a(1:3))
  SHOW 'reductions', sum(a), product(k), maxval(m), minval(a, a > 2), dot_product(a, k), count(k > 3), maxval(empty)
  SHOW 'tests', any(a < 0), all(a > 0), mod(a(1), 4d0), modulo(-a(1), 4d0), size(m), n**3, a(1)**n
  where (a > 3) a = 0
  grown = a(1:3)
  grown = [grown, 9d0]
  local = 1
  view => local(2::2)
  view = grown(3:4)
  call add_one(m(1, :), 3)
  copy = points(2)
  names(1) = 'ab'
  names(2) = copy%name
  SHOW 'locals', grown, local, m, copy%at, names(1) < names(2), trim(names(2)), '|'
end subroutine

subroutine add_one(x, n)
  real(8) x(n)
  x = x + 1
end subroutine

subroutine output
  integer(1) :: tiny(2) = [1, 2]
  write (6, '(a, i3, f6.2)', advance='no') 'formats', 7, 2.5
  write (*, 10) 1d100, .true., tiny, 2_8**40, (1.5, 2)
10 format(es12.3e3, l2, 2i2, i15, 2f4.1)
  flush (6)
end subroutine
