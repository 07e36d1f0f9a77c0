program main
  use grid
  external slave_fill
  factor = 2
  call athread_init()
  call athread_spawn(slave_fill, 0)
  call athread_join()
#ifdef SHORT
  write (*, '(I, I)') sum(cells), scaled(21)
#else
  write (*, *) cells
#endif
end program
