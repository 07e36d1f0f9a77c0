/* For Fortran kernels. */
extern int dropped_line;

int dropped_(void)
{
    return dropped_line;
}
