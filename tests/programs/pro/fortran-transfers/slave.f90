! Each core fetches every other element of its column, passes them to the next core, and stores what it is passed.
subroutine kernel(table)
    implicit none
    integer :: table(8, 0:63)
    integer :: own(4), passed(4), id
    integer, volatile :: sent, arrived
    integer, external :: crts_smng_get_tid
    id = crts_smng_get_tid()
    sent = 0
    arrived = 0
    call crts_dma_get_stride(own, table(1, id), 16, 4, 4)
    call crts_ssync_array()
    call athread_rma_iput(own, sent, 16, mod(id + 1, 64), passed, arrived)
    call crts_rma_wait_value(sent, 1)
    call crts_rma_wait_value(arrived, 1)
    call crts_dma_put(table(1, id), passed, 16)
end subroutine
