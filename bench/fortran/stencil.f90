! The twin of stencil.c.
subroutine kernel(job) bind(c)
  implicit none
  include 'job.inc'
  integer, parameter :: side = 32, across = 64, width = across * side + 2
  real(8) :: in(0:side + 1, 0:side + 1), out(side, side)
  integer, volatile :: reply
  integer(8) :: tiles, tile, corner
  integer :: id, x, y
  a_address = job%a
  c_address = job%c
  id = athread_get_id(-1)
  tiles = (job%count / width - 2) / side * across
  do tile = tiles * id / 64, tiles * (id + 1) / 64 - 1
    corner = tile / across * side * width + mod(tile, 1_8 * across) * side
    reply = 0
    call athread_get(0, a(corner), in, 8 * size(in), reply, 0, 8 * (width - side - 2), 8 * (side + 2))
    do while (reply /= 1); end do
    do y = 1, side
      do x = 1, side
        out(x, y) = in(x, y - 1) + in(x, y + 1) + in(x - 1, y) + in(x + 1, y) - 4 * in(x, y)
      end do
    end do
    call athread_put(0, out, c(corner + width + 1), 8 * size(out), reply, 8 * (width - side), 8 * side)
    do while (reply /= 2); end do
  end do
end subroutine
