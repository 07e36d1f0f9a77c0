! A module's data is shared by both sides, and a local_ block is each core's own, in LDM.
module shared
  real*8 :: table(4, 64), roots(4, 64)
end module

program main
  use shared
  external slave_take_roots
  integer :: i
  do i = 1, 64
    table(:, i) = i * i
  end do
  call athread_init()
  call athread_spawn(slave_take_roots, 1)
  call athread_join()
  print '(f7.1)', sum(roots)
end
