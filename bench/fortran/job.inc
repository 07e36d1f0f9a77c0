! The start of bench/job.h, and the arrays that it points to.
type, bind(c) :: job_t
  integer(8) :: a, b, c, count
end type
type(job_t) :: job
real(8) :: a(0:*), b(0:*), c(0:*)
pointer (a_address, a), (b_address, b), (c_address, c)
integer, external :: athread_get_id
