! The special ranks by their numbers, through the binding that BINDING chooses.
program ranks
#if BINDING == 1
  implicit none
  include 'mpif.h'
#elif BINDING == 2
  use mpi
  implicit none
#else
  use mpi_f08
  implicit none
#endif
#if BINDING == 3
#define SOURCE_OF(i) all(i)%MPI_SOURCE
#define STATUS(i) all(i)
  type(MPI_Status) :: all(2)
  type(MPI_Request) :: requests(2)
  type(MPI_Comm) :: line
#else
#define SOURCE_OF(i) all(MPI_SOURCE, i)
#define STATUS(i) all(:, i)
  integer :: all(MPI_STATUS_SIZE, 2), requests(2), line
#endif
  integer :: error, got, before, after, seen(3)
  integer(MPI_ADDRESS_KIND) :: host
  logical :: flag
  call MPI_Init(error)
  call MPI_Cart_create(MPI_COMM_WORLD, 1, [1], [.false.], .false., line, error)
  call MPI_Cart_shift(line, 0, 1, before, after, error)
  call MPI_Recv(got, 1, MPI_INTEGER, -1, 0, line, MPI_STATUS_IGNORE, error)
  call MPI_Sendrecv(5, 1, MPI_INTEGER, 0, 0, got, 1, MPI_INTEGER, -2, 0, line, STATUS(1), error)
  seen(1) = SOURCE_OF(1)
  call MPI_Irecv(got, 1, MPI_INTEGER, MPI_PROC_NULL, 0, line, requests(1), error)
  requests(2) = MPI_REQUEST_NULL
  call MPI_Waitall(2, requests, all, error)
  seen(2:3) = [SOURCE_OF(1), SOURCE_OF(2)]
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_HOST, host, flag, error)
  print '(*(i0, :, 1x))', MPI_PROC_NULL, MPI_ANY_SOURCE, MPI_ROOT, before, after, got, seen, host
  call MPI_Finalize(error)
end program
