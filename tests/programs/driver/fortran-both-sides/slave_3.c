#include <math.h>
#include <slave.h>

void my_id_(int *id)
{
    *id = _MYID + 1;
}

double root_(double *value)
{
    return sqrt(*value);
}
