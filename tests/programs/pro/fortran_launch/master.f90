program launch
    implicit none
    external slave_mirror
    integer :: cells(128)
    cells = 0
    call crts_init()
    call crts_athread_spawn(slave_mirror, cells)
    call crts_athread_join()
    call athread_halt()
    call athread_spawn(slave_mirror, cells)
    call athread_join()
    print '(3i5)', cells(65), cells(128), sum(cells(65:))
end program
