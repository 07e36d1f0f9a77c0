module grid
  integer :: cells(0:63)
  integer :: factor = 1
contains
  integer function scaled(n)
    scaled = n * factor
  end function
end module
