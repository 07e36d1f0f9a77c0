! Spawns the kernel whose name is its argument.
module fields
  real(8) :: field(128, 0:63) = 1
  real(8), allocatable :: heap(:)
  integer(8) :: heap_address
  common /addresses/ heap_address
end module

program main
  use fields
  character(40) :: name
  allocate (heap(100), source=2d0)
  heap_address = loc(heap)
  call get_command_argument(1, name)
  call athread_init()
  call spawn_by_name(trim(name) // achar(0))
  call athread_join()
  print '(a, f8.0)', 'joined', sum(field)
end
