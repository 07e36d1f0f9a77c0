#include <ldm_malloc.h>

struct span { long *begin, *end; };
extern struct span span;

long sum_span(void)
{
    long sum = 0, *next;
    for (next = span.begin; next != span.end; next++) {
        sum += *next;
    }
    return sum;
}

long at(long *base, long index) { return base[index]; }
void keep(void **place, void *value) { *place = value; }
void *allocate(int bytes) { return ldm_malloc(bytes); }
