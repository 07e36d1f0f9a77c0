! Usage: PROGRAM CASE MILLISECONDS. The checker does not see this code.
program pace
    use iso_c_binding
    implicit none
    interface
        subroutine usleep(microseconds) bind(c)
            import
            integer(c_int), value :: microseconds
        end subroutine
    end interface
    external slave_follow
    integer, volatile :: chosen, done
    common /shared/ chosen, done
    character(16) :: name, text
    integer :: milliseconds
    integer(8) :: start, now, rate

    call get_command_argument(1, name)
    call get_command_argument(2, text)
    read (text, *) milliseconds
    chosen = 0
    done = 0
    call athread_init()
    call athread_spawn(slave_follow, 0)
    if (name == 'works') then
        call system_clock(start, rate)
        now = start
        do while ((now - start) * 1000 < milliseconds * rate)
            call system_clock(now)
        end do
    else if (name == 'sleeps') then
        call usleep(1000 * milliseconds)
    end if
    chosen = 40
    do while (name == 'spins' .and. done == 0)
    end do
    do while (name == 'naps' .and. done == 0)
        call usleep(1000)
    end do
    call athread_join()
end program
