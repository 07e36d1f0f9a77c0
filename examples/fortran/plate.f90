! Heat spreads over a plate. Each rank has a strip of its columns, with a halo column on either side.
module plate
  implicit none
  integer, parameter :: rows = 254, columns = 256, steps = 20
  real(8), parameter :: rate = 0.2d0
  real(8), allocatable :: old(:, :), new(:, :)
end module
