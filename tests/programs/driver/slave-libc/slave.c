/* The C library, the mathematics library and the compiler's own helpers, all under their slave_ names. */
#include <assert.h>
#include <complex.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <slave.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

static int ascending(const void *a, const void *b)
{
    return *(int *)a - *(int *)b;
}

void compute(double *half)
{
    int order[3] = {3, 1, 2}, parsed;
    char text[16];
    struct timeval now;
    double complex z = *half + *half * I;
    __int128 wide = (__int128)(*half * 8) << 80;
    if (_MYID != 7)
        return;
    assert(gettimeofday(&now, 0) == 0);
    qsort(order, 3, sizeof(int), ascending);
    sprintf(text, "%d%d%d", order[0], order[1], order[2]);
    sscanf(text, "%d", &parsed);
    errno = 0;
    strtol("99999999999999999999", 0, 10);
    printf("%d %d %d %d\n", parsed, (int)strlen(text), !!isdigit(text[0]), errno == ERANGE);
    printf("%.4f %.4f %.2f %d\n", exp(*half), sin(*half) + cos(*half), cimag(z / (z * z)), (int)(wide / (wide / parsed)));
}
