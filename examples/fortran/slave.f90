! One time step. A core takes every 64th column, and fetches it together with its two neighbours.
subroutine diffuse
  use plate
  implicit none
  integer, parameter :: pe_mode = 0
  integer, external :: athread_get_id
  real(8) :: near(0:rows + 1, -1:1), next(rows)
  integer :: reply, i, j

  do j = athread_get_id(-1) + 1, columns, 64
    reply = 0
    call athread_get(pe_mode, old(0, j - 1), near, 8 * size(near), reply, 0, 0, 0)
    do while (reply /= 1)
    end do
    do i = 1, rows
      next(i) = near(i, 0) + rate * (near(i - 1, 0) + near(i + 1, 0) + near(i, -1) + near(i, 1) - 4 * near(i, 0))
    end do
    call athread_put(pe_mode, next, new(1, j), 8 * size(next), reply, 0, 0)
    do while (reply /= 2)
    end do
  end do
end subroutine
