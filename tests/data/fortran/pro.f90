subroutine reads_early_on_pro
  use fields
  integer, external :: crts_smng_get_tid
  real(8) :: tile(128)
  integer :: reply, id
  id = crts_smng_get_tid()
  reply = 0
  call crts_dma_iget(tile, field(1, id), 1024, reply)
  field(1, id) = tile(5) ! reads_early_on_pro
  call crts_dma_wait_value(reply, 1)
end
