subroutine fill
  use grid
  integer, external :: athread_get_id
  integer :: id, value, reply
  id = athread_get_id(-1)
  value = scaled(id)
  reply = 0
  call athread_put(0, value, cells(id), 4, reply, 0, 0)
  do while (reply /= 1)
  end do
end subroutine
