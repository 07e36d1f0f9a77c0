real(8) function triple(x) bind(c)
  real(8), value :: x
  triple = 3 * x
end function
