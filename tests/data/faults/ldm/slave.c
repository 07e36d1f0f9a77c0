#include "slave.h"
#include <assert.h>
#include <stdlib.h>
#include <string.h>

extern double field[64][128];
extern int zero;

__thread_local double table[4096];

static __attribute__((noinline)) void use(volatile double *array)
{
    array[zero] = table[zero];
}

void big_array(void)
{
    double tile[5000]; /* big_array */
    ldm_malloc(1024);
    use(tile);
}

void big_vla(void)
{
    double tile[_MYID < 60 ? 100 : 4100]; /* big_vla */
    use(tile);
}

void huge_array(void) { double tile[1000000]; use(tile); }

static void descend(int depth)
{
    double level[128]; /* deep */
    use(level);
    if (depth > 0) descend(depth - 1);
    use(level);
}

void deep(void) { descend(40 + zero); }
void shallow(void) { descend(25 + zero); }

static int count_up(int n) { return n == -1 ? 0 : count_up(n + 1) * 3 + count_up(n + 2); } /* endless */

void endless(void) { zero = count_up(zero); }

struct block { double values[4100]; };
double pick(struct block block) { return block.values[zero]; } /* by_value */
double (*volatile picker)(struct block) = pick;
void by_value(void) { field[_MYID][0] = picker(*(struct block *)field); }

static long chain(long n) { return n ? chain(n - 1) * *(volatile int *)&zero ^ n : 0; } /* long_chain */
void long_chain(void) { field[_MYID][0] = chain(2100 + zero); }
void short_chain(void) { field[_MYID][0] = chain(2000 + zero); }

static long nest(long n) { volatile char row[128]; row[n % 128] = 1; return n ? nest(n - 1) ^ row[zero] * n : 0; } /* small_arrays */
void small_arrays(void) { field[_MYID][0] = nest(300 + zero); }

void heap_full(void)
{
    double *tile = (double *)ldm_malloc(40000); /* heap_full */
    tile[10] = 1;
}

void free_twice(void)
{
    void *block = (void *)ldm_malloc(64);
    ldm_free(block, 64);
    ldm_free(block, 64); /* free_twice */
}

void free_static(void) { ldm_free(table, 64); }
void free_wrong_size(void) { ldm_free(ldm_malloc(640), 64); }

static __attribute__((noinline)) void store(double *place)
{
    *place = 1; /* wild_store */
}

void wild_store(void)
{
    if (_MYID == 3) printf("about to crash");
    store(_MYID == 3 || _MYID == 4 ? (double *)(long)(zero + 16) : field[_MYID]); /* wild_caller */
    field[_MYID][1] = 2;
}

void wild_memcpy(void) { memcpy((void *)(long)zero, table, 1000 + zero); }
void divide(void) { field[_MYID][0] = _MYID / zero; }
void failed_assert(void) { assert(_MYID != 7); }

void long_overrun(void)
{
    int i;
    for (i = 0; i < 100000 + zero; i++) table[i] = i; /* long_overrun */
}

void overrun_local(void)
{
    double small[8];
    volatile int reply = 0;
    athread_get(PE_MODE, field, small, 1024, &reply, 0, 0, 0);
    athread_syn(ROW_SCOPE, 0xff);
    use(small);
}

void null_call(void) { ((void (*)(void))(long)zero)(); zero = 0; }
