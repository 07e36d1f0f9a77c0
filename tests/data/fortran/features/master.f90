program main
  use state
  implicit none
  external slave_kernel
  type(patch) :: argument
  real, target :: weights(9)
  integer, target :: count = 41
  integer :: i
  character(3) :: word
  integer(2) :: short
  real(8) :: long(3)
  integer(8) :: address
  common /mixed/ word, short, long, address
  allocate (field(-1:2, 3, 0:1), points(3), patches(2))
  field = reshape([(i * 0.5d0, i=1, 24)], shape(field))
  plane => field(2:-1:-2, :, 1)
  points = [(point(i, [i, 2 * i, 3 * i], 'p' // achar(48 + i)), i=1, 3)]
  heights => points%at(3)
  particles(2) = particle(5, [1, 2, 3], 'ion', -2)
  weights = [(i**2, i=1, 9)]
  allocate (patches(2)%depth(2:3, 2), whole%depth(1, 1))
  patches(2)%depth = reshape([1, 2, 3, 4], [2, 2])
  whole%depth = 8
  argument%before = 6
  argument%count => count
  argument%weights => weights(2::3)
  argument%next => patches(2)
  word = 'abc'
  short = 12
  long = [4, 5, 6]
  address = loc(weights)
  call athread_init()
  call athread_spawn(slave_kernel, argument)
  call athread_join()
  print *, field(0, 2, 1), points(2)%at(3), count, weights(5), patches(2)%depth(3, 1), long
end program
