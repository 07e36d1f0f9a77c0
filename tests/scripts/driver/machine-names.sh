#!/bin/bash
# Programs may use the names that are free on the machine, and the headers and spellings that it has.
. "$SWEMU_TESTS/harness/lib.sh"

cat >master.c <<'END'
#include <athread.h>
#include "/home/export/base/tools/swlu/include/swlu.h"
#include </usr/sw-mpp/swcc/sw5gcc-binary/include/sys/time.h>
extern SLAVE_FUN(kernel)();
long results[64];
int ticks;
typedef float real;
static long total(first, count), unused(value);
static real half(real);
int main(void)
{
    extern int abs(number);
    start_routine none = 0;
    swlu_prof_init();
    athread_init();
    athread_task_info();
    athread_spawn(kernel, none);
    athread_join();
    printf("%ld %d %g %d %d\n", total(results, 64), ticks, half(3), abs(-SIGEXPT) * TRUE, _SYS_NSIG);
    return 0;
}
static long total(first, count) long *first; { return count ? *first + total(first + 1, count - 1) : 0; }
static real half(real value) { return value / 2; }
END
cat >slave.c <<'END'
#include <math.h>
#include <slave.h>
extern int athread_put(dma_mode, void *, void *, int, void *, int, int);
enum answer { FALSE, TRUE };
extern long results[64];
extern int ticks, __cgnum;
long triple(long);
static int isfinite(double value) { return 10; }
int isinf(double value) { return 100; }
static void athread_wait(volatile int *reply) { while (*reply != 1); }
void kernel(void)
{
    volatile int reply = 0;
    long start, mine = triple(_MYID) + isfinite(0) + isinf(0) + isnan(NAN) + !signbit(-0.0f);
    RPCC(start)
    if (_MYID < 4) updt_addw(10, &ticks) else updt_subw(1, &ticks)
    if (_MYID) updt_addw(1, &ticks); else PRINT(1, 2);
    athread_put(PE_MODE, &mine, &results[_MYID], sizeof mine, &reply, 0, 0);
    athread_wait(&reply);
    updt_addw(__cgnum - 1, &ticks)
}
END
cat >triple.S <<'END'
#include "/usr/sw-mpp/swcc/sys-include/asm/regdef.h"
    .globl triple
    .ent triple
triple:
    addl a0, a0, t8
    addl t8, a0, v0
    ret zero, (ra), 1
    .end triple
END
sw5cc -host -MD -c master.c
expect_lacks master.d /home/export/base
sw5cc -slave -c slave.c triple.S
sw5cc -hybrid master.o slave.o triple.o -lswlu -o program
expect_equal "$(./program)" "$((3 * 2016 + 64 * 111)) 43 1.5 55 32"

cat >classes.c <<'END'
#include <math.h>
int classes(double x) { return isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * signbit(x); }
END
cat >caller.c <<'END'
#include <athread.h>
extern SLAVE_FUN(kernel)();
main() { athread_init(); athread_spawn(kernel, 0); return athread_join(); }
END
cat >printer.c <<'END'
#include <slave.h>
int classes(double);
void kernel(void)
{
    if (!_MYID) printf("%d %d %d\n", classes(__builtin_nan("")), classes(__builtin_inf()), classes(-0.0));
}
END
sw5cc -slave -c classes.c printer.c
sw5cc -hybrid caller.c classes.o printer.o -o program
expect_equal "$(./program)" "1 2 12"

echo '#include "/home/export/base/me/include/mine.h"' >own.c
run sw5cc -c own.c
expect_stderr "'/home/export/base/me/include/mine.h' file not found"
