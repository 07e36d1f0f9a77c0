! The ranks exchange their halos, and the slaves take each time step. Then every rank compares its strip with a
! serial solution for the whole plate.
program heat
  use mpi
  use plate
  implicit none
  external slave_diffuse
  real(8), allocatable :: whole(:, :)
  real(8) :: error
  integer :: rank, ranks, first, step, i, j, failure

  call mpi_init(failure)
  call mpi_comm_rank(mpi_comm_world, rank, failure)
  call mpi_comm_size(mpi_comm_world, ranks, failure)
  call athread_init()

  allocate (whole(0:rows + 1, 0:ranks * columns + 1), source=0d0)
  forall (i=1:rows, j=1:ranks * columns) whole(i, j) = mod(7 * i + 3 * j, 100)
  first = rank * columns + 1
  allocate (old(0:rows + 1, 0:columns + 1), new(0:rows + 1, 0:columns + 1), source=0d0)
  old(:, 1:columns) = whole(:, first:first + columns - 1)

  do step = 1, steps
    call exchange_halos
    call athread_spawn(slave_diffuse, 0)
    call athread_join()
    old = new
    call step_serially(ranks * columns)
  end do

  error = maxval(abs(old(:, 1:columns) - whole(:, first:first + columns - 1)))
  call mpi_allreduce(mpi_in_place, error, 1, mpi_double_precision, mpi_max, mpi_comm_world, failure)
  if (rank == 0 .and. error < 1d-10) print '(i0, a, i0, a)', steps, ' steps on ', ranks, ' ranks: the results agree'
  call athread_halt()
  call mpi_finalize(failure)
  if (.not. error < 1d-10) error stop 'the results differ'

contains

  ! The edges of the plate stay cold, since nothing comes from mpi_proc_null.
  subroutine exchange_halos
    integer :: left, right
    left = merge(rank - 1, mpi_proc_null, rank > 0)
    right = merge(rank + 1, mpi_proc_null, rank < ranks - 1)
    call mpi_sendrecv(old(:, columns), rows + 2, mpi_double_precision, right, 0, &
                      old(:, 0), rows + 2, mpi_double_precision, left, 0, mpi_comm_world, mpi_status_ignore, failure)
    call mpi_sendrecv(old(:, 1), rows + 2, mpi_double_precision, left, 1, &
                      old(:, columns + 1), rows + 2, mpi_double_precision, right, 1, mpi_comm_world, &
                      mpi_status_ignore, failure)
  end subroutine

  subroutine step_serially(n)
    integer, intent(in) :: n
    whole(1:rows, 1:n) = whole(1:rows, 1:n) + rate * (whole(:rows - 1, 1:n) + whole(2:, 1:n) + &
                         whole(1:rows, :n - 1) + whole(1:rows, 2:) - 4 * whole(1:rows, 1:n))
  end subroutine
end program
