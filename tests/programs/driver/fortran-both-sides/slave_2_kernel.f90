subroutine take_roots
  use shared
  use helpers
  real*8, external :: root
  real*8 :: buffer(4)
  integer :: id, reply
  common /local_buffers/ buffer
!$omp threadprivate (/local_buffers/)
  call my_id(id)
  reply = 0
  call athread_get(0, table(1, id), buffer, 32, reply, 0, 0, 0)
  do while (reply /= 1)
  end do
  call apply(root, buffer)
  call athread_put(0, buffer, roots(1, id), 32, reply, 0, 0)
  do while (reply /= 2)
  end do
  if (id == 9) print '(a, f4.1)', 'core 9 has', buffer(1)
end
