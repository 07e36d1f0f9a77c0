! The twin of gemm.c.
subroutine kernel(job) bind(c)
  implicit none
  include 'job.inc'
  integer, parameter :: side = 32, width = 8 * side, gap = 8 * (width - side)
  real(8), dimension(side, side) :: left, right, sums
  integer, volatile :: reply
  integer :: id, row, column, step, i, k
  a_address = job%a
  b_address = job%b
  c_address = job%c
  id = athread_get_id(-1)
  row = id / 8 * side * width
  column = mod(id, 8) * side
  sums = 0
  do step = 0, 7
    reply = 0
    call athread_get(0, a(row + step * side), left, 8 * size(left), reply, 0, gap, 8 * side)
    call athread_get(0, b(step * side * width + column), right, 8 * size(right), reply, 0, gap, 8 * side)
    do while (reply /= 2); end do
    do i = 1, side
      do k = 1, side
        sums(:, i) = sums(:, i) + left(k, i) * right(:, k)
      end do
    end do
  end do
  call athread_put(0, sums, c(row + column), 8 * size(sums), reply, gap, 8 * side)
  do while (reply /= 3); end do
end subroutine
