  use fields
  integer, external :: athread_get_id
  real(8) :: tile(128)
  integer :: reply, id
