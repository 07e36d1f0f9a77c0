/* Faults that an optimiser can foresee, and would delete. */
#include <slave.h>

int result;

void kernel(long which)
{
    int *null = 0, *unset, zero = 0;
    if (_MYID != 3) {
        return;
    }
    switch (which) {
    case 0:
        *null = 1; /* fault 0 */
        break;
    case 1:
        result = *unset; /* fault 1 */
        break;
    case 2:
        result = 100 / zero; /* fault 2 */
        break;
    case 3:
        result = 100 % (result ? 7 : 0); /* fault 3 */
        break;
    }
}
