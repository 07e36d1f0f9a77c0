subroutine mirror(cells)
    implicit none
    integer :: cells(0:127), me
    integer, external :: crts_smng_get_tid, crts_smng_get_rid, athread_get_cid
    me = crts_smng_get_tid()
    cells(me) = cells(me) + 8 * crts_smng_get_rid() + athread_get_cid()
    call crts_ssync_array()
    cells(64 + me) = cells(63 - me)
end subroutine
