! Data and procedures that both sides use.
module state
  use mpi
  implicit none
  integer, parameter :: dp = kind(1d0), primes(4) = [2, 3, 5, 7]
  type point
    integer(2) :: tag
    real(dp) :: at(3)
    character(3) :: name
  end type
  type, extends(point) :: particle
    integer(1) :: charge
  end type
  type patch
    integer :: before
    real(dp), allocatable :: depth(:, :)
    integer, pointer :: count => null()
    real, pointer :: weights(:) => null()
    type(patch), pointer :: next => null()
    integer :: after = 77
  end type
  real(dp), allocatable, target :: field(:, :, :)
  real(dp), pointer :: plane(:, :), heights(:)
  integer, allocatable :: never(:)
  type(point), allocatable, target :: points(:)
  type(particle) :: particles(2)
  type(patch), allocatable, target :: patches(:)
  type(patch) :: whole
  integer :: factor = 3
  integer, volatile :: go = 0
end module
